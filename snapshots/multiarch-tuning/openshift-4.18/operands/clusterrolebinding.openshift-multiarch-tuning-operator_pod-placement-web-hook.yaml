apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: openshift-multiarch-tuning-operator:pod-placement-web-hook
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: openshift-multiarch-tuning-operator:pod-placement-web-hook
subjects:
  - kind: ServiceAccount
    name: pod-placement-web-hook
    namespace: openshift-multiarch-tuning-operator
