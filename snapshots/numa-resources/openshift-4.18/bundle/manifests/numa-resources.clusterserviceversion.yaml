apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  annotations:
    alm-examples: |-
      [
        {
          "apiVersion": "nodetopology.openshift.io/v1",
          "kind": "NUMAResourcesOperator",
          "metadata": {
            "labels": {
              "app.kubernetes.io/part-of": "numa-resources"
            },
            "name": "numaresourcesoperator"
          },
          "spec": {
            "nodeGroups": [
              {
                "poolName": "worker-cnf"
              },
              {
                "poolName": "worker-hpc"
              }
            ]
          }
        },
        {
          "apiVersion": "topology.node.k8s.io/v1alpha2",
          "kind": "NodeResourceTopology",
          "metadata": {
            "name": "node-0"
          },
          "zones": []
        }
      ]
    olm.skipRange: ">=4.17.0 <4.18.0"
    operatorframework.io/suggested-namespace: openshift-numaresources
  labels:
    app.kubernetes.io/part-of: numa-resources
  name: numa-resources.v4.18.0
  namespace: openshift-numaresources
spec:
  customresourcedefinitions:
    owned:
      - kind: NUMAResourcesOperator
        name: numaresourcesoperators.nodetopology.openshift.io
        version: v1
      - kind: NodeResourceTopology
        name: noderesourcetopologies.topology.node.k8s.io
        version: v1alpha2
  description: Reports what is free in each NUMA zone, for a scheduler to use.
  displayName: NUMA Resources
  install:
    spec:
      clusterPermissions:
        - rules:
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
          serviceAccountName: numaresources-controller-manager
      deployments:
        - label:
            app.kubernetes.io/name: numaresources-controller-manager
            app.kubernetes.io/part-of: numa-resources
          name: numaresources-controller-manager
          spec:
            replicas: 1
            selector:
              matchLabels:
                app.kubernetes.io/name: numaresources-controller-manager
            template:
              metadata:
                annotations:
                  openshift.io/required-scc: restricted-v2
                labels:
                  app.kubernetes.io/name: numaresources-controller-manager
                  app.kubernetes.io/part-of: numa-resources
              spec:
                automountServiceAccountToken: true
                containers:
                  - command:
                      - /bin/numaresources-operator
                      - --leader-elect
                    env:
                      - name: RELATED_IMAGE_NUMARESOURCESOPERATOR_WORKER_CNF
                        value: quay.io/openshift-kni/numaresources-operator:4.18.0
                      - name: RELATED_IMAGE_NUMARESOURCESOPERATOR_WORKER_HPC
                        value: quay.io/openshift-kni/numaresources-operator:4.18.0
                    image: quay.io/openshift-kni/numaresources-operator:4.18.0
                    name: manager
                    readinessProbe:
                      httpGet:
                        path: /readyz
                        port: 8081
                    resources:
                      requests:
                        cpu: 100m
                        memory: 20Mi
                    securityContext:
                      allowPrivilegeEscalation: false
                      capabilities:
                        drop:
                          - ALL
                      readOnlyRootFilesystem: true
                securityContext:
                  runAsNonRoot: true
                  seccompProfile:
                    type: RuntimeDefault
                serviceAccountName: numaresources-controller-manager
    strategy: deployment
  installModes:
    - supported: false
      type: OwnNamespace
    - supported: false
      type: SingleNamespace
    - supported: false
      type: MultiNamespace
    - supported: true
      type: AllNamespaces
  minKubeVersion: 1.31.0
  provider:
    name: Keelson example
  relatedImages:
    - image: quay.io/openshift-kni/numaresources-operator:4.18.0
      name: numaresources-controller-manager
  version: 4.18.0
