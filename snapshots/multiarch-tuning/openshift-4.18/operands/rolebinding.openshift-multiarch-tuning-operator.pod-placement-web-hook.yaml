apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: pod-placement-web-hook
  namespace: openshift-multiarch-tuning-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: pod-placement-web-hook
subjects:
  - kind: ServiceAccount
    name: pod-placement-web-hook
    namespace: openshift-multiarch-tuning-operator
