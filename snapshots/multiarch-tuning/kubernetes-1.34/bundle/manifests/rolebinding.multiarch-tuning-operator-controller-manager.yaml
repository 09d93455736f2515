apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: multiarch-tuning-operator-controller-manager
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: multiarch-tuning-operator-controller-manager
subjects:
  - kind: ServiceAccount
    name: multiarch-tuning-operator-controller-manager
