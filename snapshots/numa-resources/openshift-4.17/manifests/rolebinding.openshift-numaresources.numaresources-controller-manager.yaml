apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: numa-resources
  name: numaresources-controller-manager
  namespace: openshift-numaresources
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: numaresources-controller-manager
subjects:
  - kind: ServiceAccount
    name: numaresources-controller-manager
    namespace: openshift-numaresources
