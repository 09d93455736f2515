apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/part-of: packageserver
  name: openshift-operator-lifecycle-manager:packageserver
rules:
  - apiGroups:
      - ""
    resources:
      - configmaps
    verbs:
      - list
      - watch
  - apiGroups:
      - operators.coreos.com
    resources:
      - catalogsources
    verbs:
      - list
      - watch
