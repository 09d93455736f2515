apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/part-of: packageserver
  name: packageserver
  namespace: openshift-operator-lifecycle-manager
automountServiceAccountToken: false
