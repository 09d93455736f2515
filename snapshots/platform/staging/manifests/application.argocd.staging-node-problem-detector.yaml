apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "1"
  name: staging-node-problem-detector
  namespace: argocd
spec:
  destination:
    namespace: node-problem-detector
    server: https://kubernetes.default.svc
  project: staging
  source:
    path: snapshots/node-problem-detector/kubernetes-1.34/manifests
    repoURL: https://git.example.com/platform/keelson.git
    targetRevision: main
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    syncOptions:
      - FailOnSharedResource=true
