apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [config-map.yaml]
patches:
  - path: repo-server-patch.yaml
