apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: packageserver
  name: packageserver
  namespace: openshift-operator-lifecycle-manager
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: packageserver
subjects:
  - kind: ServiceAccount
    name: packageserver
    namespace: openshift-operator-lifecycle-manager
