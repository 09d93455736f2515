apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: multiarch-tuning-operator-controller-manager-webhook
  namespace: openshift-multiarch-tuning-operator
spec:
  dnsNames:
    - multiarch-tuning-operator-controller-manager-webhook.openshift-multiarch-tuning-operator.svc
    - multiarch-tuning-operator-controller-manager-webhook.openshift-multiarch-tuning-operator.svc.cluster.local
  issuerRef:
    kind: Issuer
    name: multiarch-tuning-operator-controller-manager-webhook
  secretName: multiarch-tuning-operator-controller-manager-webhook-cert
