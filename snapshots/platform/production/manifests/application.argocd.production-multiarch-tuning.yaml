apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "1"
  name: production-multiarch-tuning
  namespace: argocd
spec:
  destination:
    namespace: openshift-multiarch-tuning-operator
    server: https://kubernetes.default.svc
  ignoreDifferences:
    - group: apiextensions.k8s.io
      jqPathExpressions:
        - .spec.conversion.webhook.clientConfig.caBundle
      kind: CustomResourceDefinition
      name: clusterpodplacementconfigs.multiarch.openshift.io
    - group: admissionregistration.k8s.io
      jqPathExpressions:
        - .webhooks[]?.clientConfig.caBundle
      kind: ValidatingWebhookConfiguration
      name: validate-config.multiarch-tuning-operator-controller-manager.openshift-multiarch-tuning-operator
  project: production
  source:
    path: snapshots/multiarch-tuning/openshift-4.18/manifests
    repoURL: https://git.example.com/platform/keelson.git
    targetRevision: main
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    syncOptions:
      - FailOnSharedResource=true
      - RespectIgnoreDifferences=true
