apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: production
  namespace: argocd
spec:
  clusterResourceWhitelist:
    - group: ""
      kind: Namespace
    - group: admissionregistration.k8s.io
      kind: ValidatingWebhookConfiguration
    - group: apiextensions.k8s.io
      kind: CustomResourceDefinition
    - group: apiregistration.k8s.io
      kind: APIService
    - group: nodetopology.openshift.io
      kind: NUMAResourcesOperator
    - group: rbac.authorization.k8s.io
      kind: ClusterRole
    - group: rbac.authorization.k8s.io
      kind: ClusterRoleBinding
  description: The operators of production
  destinations:
    - name: edge-east
      namespace: default
    - name: edge-east
      namespace: node-problem-detector
    - name: edge-west
      namespace: default
    - name: edge-west
      namespace: node-problem-detector
    - name: in-cluster
      namespace: default
    - name: in-cluster
      namespace: node-problem-detector
    - namespace: kube-system
      server: https://kubernetes.default.svc
    - namespace: openshift-multiarch-tuning-operator
      server: https://kubernetes.default.svc
    - namespace: openshift-numaresources
      server: https://kubernetes.default.svc
    - namespace: openshift-operator-lifecycle-manager
      server: https://kubernetes.default.svc
  namespaceResourceWhitelist:
    - group: ""
      kind: ConfigMap
    - group: ""
      kind: Service
    - group: ""
      kind: ServiceAccount
    - group: apps
      kind: DaemonSet
    - group: apps
      kind: Deployment
    - group: networking.k8s.io
      kind: NetworkPolicy
    - group: policy
      kind: PodDisruptionBudget
    - group: rbac.authorization.k8s.io
      kind: Role
    - group: rbac.authorization.k8s.io
      kind: RoleBinding
  sourceRepos:
    - https://git.example.com/platform/keelson.git
