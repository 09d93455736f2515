apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: enoexecevents.multiarch.openshift.io
spec:
  group: multiarch.openshift.io
  scope: Namespaced
  names: { kind: ENoExecEvent, listKind: ENoExecEventList, plural: enoexecevents, singular: enoexecevent }
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          description: A container tried to run a binary built for another architecture.
          type: object
          properties:
            spec: { type: object }
            status:
              type: object
              properties:
                containerID: { type: string, pattern: '^.+://[a-f0-9]{64}$' }
                nodeName: { type: string, maxLength: 253 }
                podName: { type: string, maxLength: 253 }
                podNamespace: { type: string, maxLength: 63 }
