apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: numaresources-controller-manager
rules:
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - get
  - apiGroups:
      - ""
    resources:
      - pods/status
    verbs:
      - update
  - apiGroups:
      - ""
    resources:
      - serviceaccounts
    verbs:
      - create
  - apiGroups:
      - ""
    resourceNames:
      - rte
    resources:
      - serviceaccounts
    verbs:
      - delete
      - get
      - patch
      - update
  - apiGroups:
      - apps
    resources:
      - daemonsets
    verbs:
      - create
  - apiGroups:
      - apps
    resourceNames:
      - numaresourcesoperator-worker-cnf
      - numaresourcesoperator-worker-hpc
    resources:
      - daemonsets
    verbs:
      - delete
      - get
      - patch
      - update
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - create
  - apiGroups:
      - coordination.k8s.io
    resourceNames:
      - numaresources-lock
    resources:
      - leases
    verbs:
      - get
      - update
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - rolebindings
      - roles
    verbs:
      - create
  - apiGroups:
      - rbac.authorization.k8s.io
    resourceNames:
      - rte
    resources:
      - rolebindings
      - roles
    verbs:
      - delete
      - get
      - patch
      - update
