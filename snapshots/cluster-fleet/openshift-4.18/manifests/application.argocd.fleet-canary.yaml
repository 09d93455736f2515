apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "1"
  name: fleet-canary
  namespace: argocd
spec:
  destination:
    namespace: lab
    server: https://kubernetes.default.svc
  project: fleet-canary
  source:
    path: snapshots/cluster-fleet/openshift-4.18/manifests/fleet-canary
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
