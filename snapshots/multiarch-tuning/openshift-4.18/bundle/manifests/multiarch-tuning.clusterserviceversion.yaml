apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  annotations:
    alm-examples: |-
      [
        {
          "apiVersion": "multiarch.openshift.io/v1beta1",
          "kind": "ClusterPodPlacementConfig",
          "metadata": {
            "name": "cluster"
          },
          "spec": {}
        },
        {
          "apiVersion": "multiarch.openshift.io/v1alpha1",
          "kind": "ClusterPodPlacementConfig",
          "metadata": {
            "name": "cluster"
          },
          "spec": {}
        },
        {
          "apiVersion": "multiarch.openshift.io/v1beta1",
          "kind": "ENoExecEvent",
          "metadata": {
            "name": "cluster"
          },
          "spec": {}
        }
      ]
    olm.skipRange: ">=1.0.0 <1.2.0"
    operatorframework.io/suggested-namespace: openshift-multiarch-tuning-operator
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: multiarch-tuning.v1.2.0
  namespace: openshift-multiarch-tuning-operator
spec:
  customresourcedefinitions:
    owned:
      - kind: ENoExecEvent
        name: enoexecevents.multiarch.openshift.io
        version: v1beta1
      - kind: ClusterPodPlacementConfig
        name: clusterpodplacementconfigs.multiarch.openshift.io
        version: v1alpha1
      - kind: ClusterPodPlacementConfig
        name: clusterpodplacementconfigs.multiarch.openshift.io
        version: v1beta1
  description: Schedules pods on nodes whose architecture their images support.
  displayName: Multiarch Tuning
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
          serviceAccountName: multiarch-tuning-operator-controller-manager
      deployments:
        - label:
            app.kubernetes.io/name: multiarch-tuning-operator-controller-manager
            app.kubernetes.io/part-of: multiarch-tuning
          name: multiarch-tuning-operator-controller-manager
          spec:
            replicas: 2
            selector:
              matchLabels:
                app.kubernetes.io/name: multiarch-tuning-operator-controller-manager
            template:
              metadata:
                annotations:
                  openshift.io/required-scc: restricted-v2
                labels:
                  app.kubernetes.io/name: multiarch-tuning-operator-controller-manager
                  app.kubernetes.io/part-of: multiarch-tuning
              spec:
                automountServiceAccountToken: true
                containers:
                  - args:
                      - --leader-elect
                      - --enable-operator
                    command:
                      - /manager
                    env:
                      - name: NAMESPACE
                        valueFrom:
                          fieldRef:
                            fieldPath: metadata.namespace
                      - name: RELATED_IMAGE_ENOEXEC_EVENT_DAEMON
                        value: registry.redhat.io/multiarch-tuning/multiarch-tuning-rhel9-operator:1.2.0
                      - name: RELATED_IMAGE_ENOEXEC_EVENT_HANDLER_CONTROLLER
                        value: registry.redhat.io/multiarch-tuning/multiarch-tuning-rhel9-operator:1.2.0
                      - name: RELATED_IMAGE_POD_PLACEMENT_CONTROLLER
                        value: registry.redhat.io/multiarch-tuning/multiarch-tuning-rhel9-operator:1.2.0
                      - name: RELATED_IMAGE_POD_PLACEMENT_WEB_HOOK
                        value: registry.redhat.io/multiarch-tuning/multiarch-tuning-rhel9-operator:1.2.0
                    image: registry.redhat.io/multiarch-tuning/multiarch-tuning-rhel9-operator:1.2.0
                    livenessProbe:
                      httpGet:
                        path: /healthz
                        port: 8081
                      initialDelaySeconds: 15
                    name: manager
                    ports:
                      - containerPort: 8443
                        name: metrics
                      - containerPort: 9443
                        name: webhook
                    readinessProbe:
                      httpGet:
                        path: /readyz
                        port: 8081
                    resources:
                      requests:
                        cpu: 10m
                        memory: 64Mi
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
                serviceAccountName: multiarch-tuning-operator-controller-manager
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
    - image: registry.redhat.io/multiarch-tuning/multiarch-tuning-rhel9-operator:1.2.0
      name: multiarch-tuning-operator-controller-manager
  replaces: multiarch-tuning.v1.1.1
  version: 1.2.0
  webhookdefinitions:
    - admissionReviewVersions:
        - v1
      containerPort: 443
      deploymentName: multiarch-tuning-operator-controller-manager
      failurePolicy: Fail
      generateName: validate-config.multiarch-tuning-operator-controller-manager.openshift-multiarch-tuning-operator.svc
      rules:
        - apiGroups:
            - multiarch.openshift.io
          apiVersions:
            - v1alpha1
            - v1beta1
          operations:
            - CREATE
            - UPDATE
          resources:
            - clusterpodplacementconfigs
      sideEffects: None
      targetPort: 9443
      type: ValidatingAdmissionWebhook
      webhookPath: /validate-clusterpodplacementconfig
    - admissionReviewVersions:
        - v1
      containerPort: 443
      conversionCRDs:
        - clusterpodplacementconfigs.multiarch.openshift.io
      deploymentName: multiarch-tuning-operator-controller-manager
      generateName: convert.multiarch-tuning-operator-controller-manager.svc
      sideEffects: None
      targetPort: 9443
      type: ConversionWebhook
      webhookPath: /convert
