apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: pod-placement-web-hook
  namespace: openshift-multiarch-tuning-operator
rules:
  - apiGroups:
      - security.openshift.io
    resourceNames:
      - restricted-v2
    resources:
      - securitycontextconstraints
    verbs:
      - use
