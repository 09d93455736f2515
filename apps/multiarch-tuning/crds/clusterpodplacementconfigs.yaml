apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterpodplacementconfigs.multiarch.openshift.io
spec:
  group: multiarch.openshift.io
  scope: Cluster
  names:
    kind: ClusterPodPlacementConfig
    listKind: ClusterPodPlacementConfigList
    plural: clusterpodplacementconfigs
    singular: clusterpodplacementconfig
  versions:
    - name: v1alpha1
      served: true
      storage: false
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          description: Switches architecture-aware pod placement on for the cluster.
          type: object
          properties:
            spec:
              type: object
              properties:
                logVerbosity: { type: string, default: Normal, enum: [Normal, Debug, Trace, TraceAll] }
                namespaceSelector: { type: object, x-kubernetes-preserve-unknown-fields: true }
            status: { type: object, x-kubernetes-preserve-unknown-fields: true }
    - name: v1beta1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          description: Switches architecture-aware pod placement on for the cluster.
          type: object
          properties:
            spec:
              type: object
              properties:
                logVerbosity: { type: string, default: Normal, enum: [Normal, Debug, Trace, TraceAll] }
                namespaceSelector: { type: object, x-kubernetes-preserve-unknown-fields: true }
                plugins:
                  type: object
                  properties:
                    execFormatErrorMonitor:
                      type: object
                      required: [enabled]
                      properties:
                        enabled: { type: boolean }
            status: { type: object, x-kubernetes-preserve-unknown-fields: true }
