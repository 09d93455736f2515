apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: enoexec-event-daemon
  namespace: openshift-multiarch-tuning-operator
rules:
  - apiGroups:
      - multiarch.openshift.io
    resources:
      - enoexecevents
    verbs:
      - create
      - delete
      - get
  - apiGroups:
      - multiarch.openshift.io
    resources:
      - enoexecevents/status
    verbs:
      - update
  - apiGroups:
      - security.openshift.io
    resourceNames:
      - privileged
    resources:
      - securitycontextconstraints
    verbs:
      - use
