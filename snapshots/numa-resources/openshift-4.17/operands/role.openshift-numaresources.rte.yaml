apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/part-of: numa-resources
  name: rte
  namespace: openshift-numaresources
rules:
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - get
  - apiGroups:
      - ""
    resources:
      - pods/status
    verbs:
      - update
  - apiGroups:
      - security.openshift.io
    resourceNames:
      - openshift-numaresources-numaresourcesoperator-worker-cnf
      - openshift-numaresources-numaresourcesoperator-worker-hpc
    resources:
      - securitycontextconstraints
    verbs:
      - use
