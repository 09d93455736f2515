apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: noderesourcetopologies.topology.node.k8s.io
  annotations:
    api-approved.kubernetes.io: unapproved, a reconstruction
spec:
  group: topology.node.k8s.io
  scope: Cluster
  names:
    {
      kind: NodeResourceTopology,
      listKind: NodeResourceTopologyList,
      plural: noderesourcetopologies,
      singular: noderesourcetopology,
    }
  versions:
    - name: v1alpha2
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: The resources that are free in each NUMA zone of one node.
          type: object
          properties:
            zones:
              type: array
              items: { type: object, x-kubernetes-preserve-unknown-fields: true }
