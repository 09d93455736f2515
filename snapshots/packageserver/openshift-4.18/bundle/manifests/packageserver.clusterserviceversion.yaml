apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  annotations:
    alm-examples: |-
      [
        {
          "apiVersion": "packages.operators.coreos.com/v1",
          "kind": "PackageManifest",
          "metadata": {
            "name": "etcd"
          }
        }
      ]
    operatorframework.io/suggested-namespace: openshift-operator-lifecycle-manager
  labels:
    app.kubernetes.io/part-of: packageserver
  name: packageserver.v0.19.0
  namespace: openshift-operator-lifecycle-manager
spec:
  apiservicedefinitions:
    owned:
      - containerPort: 5443
        deploymentName: packageserver
        group: packages.operators.coreos.com
        kind: PackageManifest
        name: packagemanifests
        version: v1
  description: Serves the packages of each catalog as an API.
  displayName: Package Server
  install:
    spec:
      clusterPermissions:
        - rules:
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
          serviceAccountName: packageserver
      deployments:
        - label:
            app.kubernetes.io/name: packageserver
            app.kubernetes.io/part-of: packageserver
          name: packageserver
          spec:
            replicas: 2
            selector:
              matchLabels:
                app.kubernetes.io/name: packageserver
            template:
              metadata:
                annotations:
                  openshift.io/required-scc: restricted-v2
                  target.workload.openshift.io/management: '{"effect": "PreferredDuringScheduling"}'
                labels:
                  app.kubernetes.io/name: packageserver
                  app.kubernetes.io/part-of: packageserver
              spec:
                automountServiceAccountToken: true
                containers:
                  - command:
                      - /bin/package-server
                      - --secure-port=5443
                      - --global-namespace=openshift-marketplace
                    image: quay.io/operator-framework/olm:v0.19.0
                    livenessProbe:
                      httpGet:
                        path: /healthz
                        port: 5443
                        scheme: HTTPS
                    name: packageserver
                    ports:
                      - containerPort: 5443
                        name: api
                    readinessProbe:
                      httpGet:
                        path: /healthz
                        port: 5443
                        scheme: HTTPS
                    resources:
                      requests:
                        cpu: 10m
                        memory: 50Mi
                    securityContext:
                      allowPrivilegeEscalation: false
                      capabilities:
                        drop:
                          - ALL
                      readOnlyRootFilesystem: true
                    volumeMounts:
                      - mountPath: /tmp
                        name: tmp
                nodeSelector:
                  node-role.kubernetes.io/control-plane: ""
                priorityClassName: system-cluster-critical
                securityContext:
                  runAsNonRoot: true
                  seccompProfile:
                    type: RuntimeDefault
                serviceAccountName: packageserver
                tolerations:
                  - effect: NoSchedule
                    key: node-role.kubernetes.io/master
                    operator: Exists
                volumes:
                  - emptyDir: {}
                    name: tmp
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
    - image: quay.io/operator-framework/olm:v0.19.0
      name: packageserver
  version: 0.19.0
