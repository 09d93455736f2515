apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: numa-resources
  name: rte
  namespace: openshift-numaresources
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: rte
subjects:
  - kind: ServiceAccount
    name: rte
    namespace: openshift-numaresources
