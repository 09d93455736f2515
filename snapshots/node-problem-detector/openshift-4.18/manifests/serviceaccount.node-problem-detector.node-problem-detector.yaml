apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/part-of: node-problem-detector
  name: node-problem-detector
  namespace: node-problem-detector
automountServiceAccountToken: false
