usage: 1
accounts:
  - serviceAccount: node-problem-detector/node-problem-detector
    uses:
      - does: get
        resource: nodes
        why: finds its own node
      - does: patchStatus
        resource: nodes
        why: sets conditions such as KernelDeadlock
      - does: recordEvents
        about: nodes
        why: reports passing problems
      - does: raw
        verbs:
          - use
        resource: securitycontextconstraints.security.openshift.io
        names:
          - privileged
        why: node-problem-detector runs under it
