apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: pod-placement-controller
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
      - pod-placement-lock
    resources:
      - leases
    verbs:
      - get
      - update
  - apiGroups:
      - security.openshift.io
    resourceNames:
      - openshift-multiarch-tuning-operator-pod-placement-controller
    resources:
      - securitycontextconstraints
    verbs:
      - use
