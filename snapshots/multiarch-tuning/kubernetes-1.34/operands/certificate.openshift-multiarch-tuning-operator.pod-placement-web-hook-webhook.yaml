apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: pod-placement-web-hook-webhook
  namespace: openshift-multiarch-tuning-operator
spec:
  dnsNames:
    - pod-placement-web-hook-webhook.openshift-multiarch-tuning-operator.svc
    - pod-placement-web-hook-webhook.openshift-multiarch-tuning-operator.svc.cluster.local
  issuerRef:
    kind: Issuer
    name: pod-placement-web-hook-webhook
  secretName: pod-placement-web-hook-webhook-cert
