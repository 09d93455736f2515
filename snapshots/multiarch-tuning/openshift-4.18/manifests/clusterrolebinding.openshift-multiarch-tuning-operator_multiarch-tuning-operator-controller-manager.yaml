apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: openshift-multiarch-tuning-operator:multiarch-tuning-operator-controller-manager
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: openshift-multiarch-tuning-operator:multiarch-tuning-operator-controller-manager
subjects:
  - kind: ServiceAccount
    name: multiarch-tuning-operator-controller-manager
    namespace: openshift-multiarch-tuning-operator
