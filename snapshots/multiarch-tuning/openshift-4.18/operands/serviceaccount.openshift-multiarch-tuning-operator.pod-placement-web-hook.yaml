apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: pod-placement-web-hook
  namespace: openshift-multiarch-tuning-operator
automountServiceAccountToken: false
