apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: numa-resources
  name: openshift-numaresources:numaresources-controller-manager
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: openshift-numaresources:numaresources-controller-manager
subjects:
  - kind: ServiceAccount
    name: numaresources-controller-manager
    namespace: openshift-numaresources
