apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "1"
  name: production-packageserver
  namespace: argocd
spec:
  destination:
    namespace: openshift-operator-lifecycle-manager
    server: https://kubernetes.default.svc
  ignoreDifferences:
    - group: apiregistration.k8s.io
      jqPathExpressions:
        - .spec.caBundle
      kind: APIService
      name: v1.packages.operators.coreos.com
  project: production
  source:
    path: snapshots/packageserver/openshift-4.18/manifests
    repoURL: https://git.example.com/platform/keelson.git
    targetRevision: main
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    syncOptions:
      - FailOnSharedResource=true
      - RespectIgnoreDifferences=true
