apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/name: pod-placement-web-hook
    app.kubernetes.io/part-of: multiarch-tuning
  name: pod-placement-web-hook-metrics
  namespace: openshift-multiarch-tuning-operator
spec:
  ports:
    - name: metrics
      port: 8443
      targetPort: 8443
  selector:
    app.kubernetes.io/name: pod-placement-web-hook
