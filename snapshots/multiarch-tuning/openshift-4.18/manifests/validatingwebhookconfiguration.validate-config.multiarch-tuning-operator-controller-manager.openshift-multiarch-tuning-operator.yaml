apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  annotations:
    service.beta.openshift.io/inject-cabundle: "true"
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: validate-config.multiarch-tuning-operator-controller-manager.openshift-multiarch-tuning-operator
webhooks:
  - admissionReviewVersions:
      - v1
    clientConfig:
      service:
        name: multiarch-tuning-operator-controller-manager-webhook
        namespace: openshift-multiarch-tuning-operator
        path: /validate-clusterpodplacementconfig
        port: 443
    failurePolicy: Fail
    name: validate-config.multiarch-tuning-operator-controller-manager.openshift-multiarch-tuning-operator.svc
    rules:
      - apiGroups:
          - multiarch.openshift.io
        apiVersions:
          - v1alpha1
          - v1beta1
        operations:
          - CREATE
          - UPDATE
        resources:
          - clusterpodplacementconfigs
    sideEffects: None
