apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: fleet-canary
  namespace: argocd
spec:
  clusterResourceWhitelist:
    - group: ""
      kind: Namespace
  destinations:
    - namespace: lab
      server: https://kubernetes.default.svc
  namespaceResourceWhitelist:
    - group: siteconfig.open-cluster-management.io
      kind: ClusterInstance
  sourceRepos:
    - https://git.example.com/platform/keelson.git
