apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
  labels:
    app.kubernetes.io/part-of: numa-resources
  name: numaresourcesoperators.nodetopology.openshift.io
spec:
  group: nodetopology.openshift.io
  names:
    kind: NUMAResourcesOperator
    listKind: NUMAResourcesOperatorList
    plural: numaresourcesoperators
    singular: numaresourcesoperator
  scope: Cluster
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          description: Says which nodes report their NUMA resources.
          properties:
            spec:
              properties:
                nodeGroups:
                  items:
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        maxProperties: 8
                        type: object
                      poolName:
                        type: string
                    type: object
                  type: array
              type: object
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
          type: object
      served: true
      storage: true
      subresources:
        status: {}
