apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: numaresources-controller-manager
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: numaresources-controller-manager
subjects:
  - kind: ServiceAccount
    name: numaresources-controller-manager
