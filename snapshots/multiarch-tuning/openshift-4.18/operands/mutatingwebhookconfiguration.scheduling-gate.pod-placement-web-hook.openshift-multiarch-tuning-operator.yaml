apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  annotations:
    service.beta.openshift.io/inject-cabundle: "true"
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: scheduling-gate.pod-placement-web-hook.openshift-multiarch-tuning-operator
webhooks:
  - admissionReviewVersions:
      - v1
    clientConfig:
      service:
        name: pod-placement-web-hook-webhook
        namespace: openshift-multiarch-tuning-operator
        path: /add-pod-scheduling-gate
        port: 443
    failurePolicy: Ignore
    name: scheduling-gate.pod-placement-web-hook.openshift-multiarch-tuning-operator.svc
    rules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
        resources:
          - pods
    sideEffects: None
