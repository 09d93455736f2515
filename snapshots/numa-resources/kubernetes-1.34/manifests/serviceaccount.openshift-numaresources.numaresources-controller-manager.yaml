apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/part-of: numa-resources
  name: numaresources-controller-manager
  namespace: openshift-numaresources
automountServiceAccountToken: false
