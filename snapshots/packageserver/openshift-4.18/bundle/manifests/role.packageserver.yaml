apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: packageserver
rules:
  - apiGroups:
      - security.openshift.io
    resourceNames:
      - restricted-v2
    resources:
      - securitycontextconstraints
    verbs:
      - use
