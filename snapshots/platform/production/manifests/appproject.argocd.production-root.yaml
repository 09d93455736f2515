apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: production-root
  namespace: argocd
spec:
  clusterResourceWhitelist: []
  destinations:
    - namespace: argocd
      server: https://kubernetes.default.svc
  namespaceResourceWhitelist:
    - group: argoproj.io
      kind: AppProject
    - group: argoproj.io
      kind: Application
    - group: argoproj.io
      kind: ApplicationSet
  sourceRepos:
    - https://git.example.com/platform/keelson.git
