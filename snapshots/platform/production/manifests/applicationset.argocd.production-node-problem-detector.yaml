apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "1"
  name: production-node-problem-detector
  namespace: argocd
spec:
  generators:
    - list:
        elements:
          - name: in-cluster
          - name: edge-east
          - name: edge-west
  goTemplate: true
  goTemplateOptions:
    - missingkey=error
  syncPolicy:
    preserveResourcesOnDeletion: true
  template:
    metadata:
      name: production-node-problem-detector-{{ .name }}
    spec:
      destination:
        name: "{{ .name }}"
        namespace: node-problem-detector
      project: production
      source:
        path: snapshots/node-problem-detector/openshift-4.18/manifests
        repoURL: https://git.example.com/platform/keelson.git
        targetRevision: main
      syncPolicy:
        automated:
          prune: true
          selfHeal: true
        syncOptions:
          - FailOnSharedResource=true
