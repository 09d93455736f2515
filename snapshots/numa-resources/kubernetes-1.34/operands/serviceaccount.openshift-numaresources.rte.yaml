apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/part-of: numa-resources
  name: rte
  namespace: openshift-numaresources
automountServiceAccountToken: false
