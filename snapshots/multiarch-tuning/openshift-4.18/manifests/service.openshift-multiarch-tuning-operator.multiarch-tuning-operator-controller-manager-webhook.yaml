apiVersion: v1
kind: Service
metadata:
  annotations:
    service.beta.openshift.io/serving-cert-secret-name: multiarch-tuning-operator-controller-manager-webhook-cert
  labels:
    app.kubernetes.io/name: multiarch-tuning-operator-controller-manager
    app.kubernetes.io/part-of: multiarch-tuning
  name: multiarch-tuning-operator-controller-manager-webhook
  namespace: openshift-multiarch-tuning-operator
spec:
  ports:
    - name: webhook
      port: 443
      targetPort: 9443
  selector:
    app.kubernetes.io/name: multiarch-tuning-operator-controller-manager
