apiVersion: v1
kind: Service
metadata:
  annotations:
    service.beta.openshift.io/serving-cert-secret-name: packageserver-api-cert
  labels:
    app.kubernetes.io/name: packageserver
    app.kubernetes.io/part-of: packageserver
  name: packageserver-api
  namespace: openshift-operator-lifecycle-manager
spec:
  ports:
    - name: api
      port: 443
      targetPort: 5443
  selector:
    app.kubernetes.io/name: packageserver
