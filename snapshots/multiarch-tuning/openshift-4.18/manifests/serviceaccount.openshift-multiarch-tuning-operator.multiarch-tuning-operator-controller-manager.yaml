apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: multiarch-tuning-operator-controller-manager
  namespace: openshift-multiarch-tuning-operator
automountServiceAccountToken: false
