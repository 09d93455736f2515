apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: numa-resources
  name: openshift-numaresources:rte
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: openshift-numaresources:rte
subjects:
  - kind: ServiceAccount
    name: rte
    namespace: openshift-numaresources
