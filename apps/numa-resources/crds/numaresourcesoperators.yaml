apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: numaresourcesoperators.nodetopology.openshift.io
spec:
  group: nodetopology.openshift.io
  scope: Cluster
  names:
    {
      kind: NUMAResourcesOperator,
      listKind: NUMAResourcesOperatorList,
      plural: numaresourcesoperators,
      singular: numaresourcesoperator,
    }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          description: Says which nodes report their NUMA resources.
          type: object
          properties:
            spec:
              type: object
              properties:
                nodeGroups:
                  type: array
                  items:
                    type: object
                    properties:
                      poolName: { type: string }
                      annotations: { type: object, maxProperties: 8, additionalProperties: { type: string } }
            status: { type: object, x-kubernetes-preserve-unknown-fields: true }
