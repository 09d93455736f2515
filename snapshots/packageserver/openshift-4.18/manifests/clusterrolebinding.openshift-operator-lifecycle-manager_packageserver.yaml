apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: packageserver
  name: openshift-operator-lifecycle-manager:packageserver
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: openshift-operator-lifecycle-manager:packageserver
subjects:
  - kind: ServiceAccount
    name: packageserver
    namespace: openshift-operator-lifecycle-manager
