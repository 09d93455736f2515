apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: pod-placement-web-hook-webhook
  namespace: openshift-multiarch-tuning-operator
spec:
  selfSigned: {}
