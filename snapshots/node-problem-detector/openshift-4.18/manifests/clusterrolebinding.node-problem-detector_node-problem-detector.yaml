apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: node-problem-detector
  name: node-problem-detector:node-problem-detector
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: node-problem-detector:node-problem-detector
subjects:
  - kind: ServiceAccount
    name: node-problem-detector
    namespace: node-problem-detector
