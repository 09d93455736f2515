apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/name: multiarch-tuning-operator-controller-manager
    app.kubernetes.io/part-of: multiarch-tuning
  name: multiarch-tuning-operator-controller-manager-metrics
spec:
  ports:
    - name: metrics
      port: 8443
      targetPort: 8443
  selector:
    app.kubernetes.io/name: multiarch-tuning-operator-controller-manager
