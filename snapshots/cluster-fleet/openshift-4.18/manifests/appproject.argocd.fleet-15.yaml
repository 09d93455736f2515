apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: fleet-15
  namespace: argocd
spec:
  clusterResourceWhitelist:
    - group: ""
      kind: Namespace
  destinations:
    - namespace: site-02
      server: https://kubernetes.default.svc
  namespaceResourceWhitelist:
    - group: siteconfig.open-cluster-management.io
      kind: ClusterInstance
  sourceRepos:
    - https://git.example.com/platform/keelson.git
