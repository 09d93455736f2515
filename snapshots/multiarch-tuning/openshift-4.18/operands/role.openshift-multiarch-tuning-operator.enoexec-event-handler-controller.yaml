apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: enoexec-event-handler-controller
  namespace: openshift-multiarch-tuning-operator
rules:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - create
  - apiGroups:
      - coordination.k8s.io
    resourceNames:
      - enoexec-event-handler-lock
    resources:
      - leases
    verbs:
      - get
      - update
  - apiGroups:
      - multiarch.openshift.io
    resources:
      - enoexecevents
    verbs:
      - delete
      - list
      - watch
  - apiGroups:
      - security.openshift.io
    resourceNames:
      - restricted-v2
    resources:
      - securitycontextconstraints
    verbs:
      - use
