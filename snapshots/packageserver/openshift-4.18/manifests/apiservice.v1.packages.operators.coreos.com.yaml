apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  annotations:
    service.beta.openshift.io/inject-cabundle: "true"
  labels:
    app.kubernetes.io/part-of: packageserver
  name: v1.packages.operators.coreos.com
spec:
  group: packages.operators.coreos.com
  groupPriorityMinimum: 2000
  service:
    name: packageserver-api
    namespace: openshift-operator-lifecycle-manager
    port: 443
  version: v1
  versionPriority: 15
