apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "1"
  name: fleet-15
  namespace: argocd
spec:
  destination:
    namespace: site-02
    server: https://kubernetes.default.svc
  project: fleet-15
  source:
    path: snapshots/cluster-fleet/openshift-4.18/manifests/fleet-15
    repoURL: https://git.example.com/platform/keelson.git
    targetRevision: main
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    retry:
      backoff:
        duration: 10s
        factor: 2
        maxDuration: 3m
      limit: 15
    syncOptions:
      - FailOnSharedResource=true
