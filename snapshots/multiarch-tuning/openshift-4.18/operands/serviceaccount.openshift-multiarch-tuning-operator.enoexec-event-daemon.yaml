apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: enoexec-event-daemon
  namespace: openshift-multiarch-tuning-operator
automountServiceAccountToken: false
