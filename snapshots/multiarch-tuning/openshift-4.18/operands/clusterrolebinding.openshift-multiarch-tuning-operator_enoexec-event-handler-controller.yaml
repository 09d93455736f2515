apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: openshift-multiarch-tuning-operator:enoexec-event-handler-controller
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: openshift-multiarch-tuning-operator:enoexec-event-handler-controller
subjects:
  - kind: ServiceAccount
    name: enoexec-event-handler-controller
    namespace: openshift-multiarch-tuning-operator
