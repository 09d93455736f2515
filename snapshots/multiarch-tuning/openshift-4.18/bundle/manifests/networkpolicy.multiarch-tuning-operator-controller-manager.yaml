apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: multiarch-tuning-operator-controller-manager
spec:
  ingress:
    - ports:
        - port: 8443
          protocol: TCP
    - ports:
        - port: 9443
          protocol: TCP
  podSelector:
    matchLabels:
      app.kubernetes.io/name: multiarch-tuning-operator-controller-manager
  policyTypes:
    - Ingress
