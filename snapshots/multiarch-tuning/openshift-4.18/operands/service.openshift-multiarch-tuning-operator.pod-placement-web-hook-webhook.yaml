apiVersion: v1
kind: Service
metadata:
  annotations:
    service.beta.openshift.io/serving-cert-secret-name: pod-placement-web-hook-webhook-cert
  labels:
    app.kubernetes.io/name: pod-placement-web-hook
    app.kubernetes.io/part-of: multiarch-tuning
  name: pod-placement-web-hook-webhook
  namespace: openshift-multiarch-tuning-operator
spec:
  ports:
    - name: webhook
      port: 443
      targetPort: 9443
  selector:
    app.kubernetes.io/name: pod-placement-web-hook
