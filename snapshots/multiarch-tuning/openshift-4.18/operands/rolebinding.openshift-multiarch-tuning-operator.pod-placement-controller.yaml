apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: pod-placement-controller
  namespace: openshift-multiarch-tuning-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: pod-placement-controller
subjects:
  - kind: ServiceAccount
    name: pod-placement-controller
    namespace: openshift-multiarch-tuning-operator
