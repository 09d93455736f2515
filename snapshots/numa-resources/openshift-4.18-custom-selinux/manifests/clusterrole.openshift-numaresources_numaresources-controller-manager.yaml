apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/part-of: numa-resources
  name: openshift-numaresources:numaresources-controller-manager
rules:
  - apiGroups:
      - ""
    resources:
      - events
    verbs:
      - create
      - patch
  - apiGroups:
      - ""
    resources:
      - nodes
      - serviceaccounts
    verbs:
      - list
      - watch
  - apiGroups:
      - apps
    resources:
      - daemonsets
    verbs:
      - list
      - watch
  - apiGroups:
      - machineconfiguration.openshift.io
    resources:
      - machineconfigs
    verbs:
      - create
      - list
      - watch
  - apiGroups:
      - machineconfiguration.openshift.io
    resourceNames:
      - 51-numaresourcesoperator-worker-cnf
      - 51-numaresourcesoperator-worker-hpc
    resources:
      - machineconfigs
    verbs:
      - delete
      - get
      - patch
      - update
  - apiGroups:
      - nodetopology.openshift.io
    resources:
      - numaresourcesoperators
    verbs:
      - list
      - watch
  - apiGroups:
      - nodetopology.openshift.io
    resources:
      - numaresourcesoperators/finalizers
      - numaresourcesoperators/status
    verbs:
      - update
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - clusterrolebindings
      - clusterroles
    verbs:
      - create
      - list
      - watch
  - apiGroups:
      - rbac.authorization.k8s.io
    resourceNames:
      - openshift-numaresources:rte
    resources:
      - clusterrolebindings
      - clusterroles
    verbs:
      - delete
      - get
      - patch
      - update
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - rolebindings
      - roles
    verbs:
      - list
      - watch
  - apiGroups:
      - security.openshift.io
    resources:
      - securitycontextconstraints
    verbs:
      - create
      - list
      - watch
  - apiGroups:
      - security.openshift.io
    resourceNames:
      - openshift-numaresources-numaresourcesoperator-worker-cnf
      - openshift-numaresources-numaresourcesoperator-worker-hpc
    resources:
      - securitycontextconstraints
    verbs:
      - delete
      - get
      - patch
      - update
  - apiGroups:
      - topology.node.k8s.io
    resources:
      - noderesourcetopologies
    verbs:
      - create
      - get
      - list
      - update
