apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: multiarch-tuning-operator-controller-manager
  namespace: openshift-multiarch-tuning-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: multiarch-tuning-operator-controller-manager
subjects:
  - kind: ServiceAccount
    name: multiarch-tuning-operator-controller-manager
    namespace: openshift-multiarch-tuning-operator
