apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/part-of: packageserver
  name: packageserver
  namespace: openshift-operator-lifecycle-manager
rules:
  - apiGroups:
      - security.openshift.io
    resourceNames:
      - restricted-v2
    resources:
      - securitycontextconstraints
    verbs:
      - use
