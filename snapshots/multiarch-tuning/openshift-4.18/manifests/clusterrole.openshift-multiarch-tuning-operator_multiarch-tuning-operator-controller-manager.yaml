apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: openshift-multiarch-tuning-operator:multiarch-tuning-operator-controller-manager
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
      - secrets
    verbs:
      - get
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - get
      - list
      - update
      - watch
  - apiGroups:
      - ""
    resources:
      - serviceaccounts
      - services
    verbs:
      - list
      - watch
  - apiGroups:
      - admissionregistration.k8s.io
    resources:
      - mutatingwebhookconfigurations
    verbs:
      - create
      - list
      - watch
  - apiGroups:
      - admissionregistration.k8s.io
    resourceNames:
      - scheduling-gate.pod-placement-web-hook.openshift-multiarch-tuning-operator
    resources:
      - mutatingwebhookconfigurations
    verbs:
      - delete
      - get
      - patch
      - update
  - apiGroups:
      - apps
    resources:
      - daemonsets
      - deployments
    verbs:
      - list
      - watch
  - apiGroups:
      - authentication.k8s.io
    resources:
      - tokenreviews
    verbs:
      - create
  - apiGroups:
      - authorization.k8s.io
    resources:
      - subjectaccessreviews
    verbs:
      - create
  - apiGroups:
      - multiarch.openshift.io
    resources:
      - clusterpodplacementconfigs
    verbs:
      - list
      - update
      - watch
  - apiGroups:
      - multiarch.openshift.io
    resources:
      - clusterpodplacementconfigs/finalizers
      - clusterpodplacementconfigs/status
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
      - openshift-multiarch-tuning-operator:enoexec-event-handler-controller
      - openshift-multiarch-tuning-operator:pod-placement-controller
      - openshift-multiarch-tuning-operator:pod-placement-web-hook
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
      - openshift-multiarch-tuning-operator-pod-placement-controller
    resources:
      - securitycontextconstraints
    verbs:
      - delete
      - get
      - patch
      - update
