apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "1"
  name: production-numa-resources
  namespace: argocd
spec:
  destination:
    namespace: openshift-numaresources
    server: https://kubernetes.default.svc
  project: production
  source:
    path: snapshots/numa-resources/openshift-4.18/manifests
    repoURL: https://git.example.com/platform/keelson.git
    targetRevision: main
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    syncOptions:
      - FailOnSharedResource=true
