usage: 1
accounts:
  - serviceAccount: openshift-operator-lifecycle-manager/packageserver
    cache: cluster
    uses:
      - does: watch
        resource: catalogsources.operators.coreos.com
        why: serves their packages
      - does: watch
        resource: configmaps
      - does: raw
        verbs:
          - use
        resource: securitycontextconstraints.security.openshift.io
        names:
          - restricted-v2
        why: packageserver runs under it
