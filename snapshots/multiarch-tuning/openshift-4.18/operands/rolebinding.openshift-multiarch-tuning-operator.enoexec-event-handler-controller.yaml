apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: enoexec-event-handler-controller
  namespace: openshift-multiarch-tuning-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: enoexec-event-handler-controller
subjects:
  - kind: ServiceAccount
    name: enoexec-event-handler-controller
    namespace: openshift-multiarch-tuning-operator
