# Valid objects that use as many fields as they can.
apiVersion: v1
kind: Pod
metadata:
  name: web
  namespace: default
  labels: { app: web, example.com/tier: front }
  annotations: { example.com/note: any text }
  finalizers: [example.com/cleanup]
  ownerReferences: [{ apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: 0a1b, controller: true }]
spec:
  serviceAccountName: web
  hostname: web
  subdomain: shop
  restartPolicy: OnFailure
  activeDeadlineSeconds: 600
  terminationGracePeriodSeconds: 10
  imagePullSecrets: [{ name: pull }]
  dnsPolicy: None
  dnsConfig: { nameservers: [10.0.0.10], searches: [shop.svc], options: [{ name: ndots, value: '2' }] }
  hostAliases: [{ ip: 10.1.2.3, hostnames: [db.local] }]
  readinessGates: [{ conditionType: example.com/ready }]
  securityContext:
    runAsUser: 1000
    fsGroup: 2000
    fsGroupChangePolicy: OnRootMismatch
    supplementalGroups: [3000]
    seccompProfile: { type: Localhost, localhostProfile: profiles/web.json }
    sysctls: [{ name: net.core.somaxconn, value: '1024' }]
  initContainers:
    - { name: setup, image: setup:1, command: [sh, -c, 'true'] }
    - { name: proxy, image: proxy:1, restartPolicy: Always, startupProbe: { grpc: { port: 9000 } } }
  containers:
    - name: web
      image: web:1
      imagePullPolicy: IfNotPresent
      terminationMessagePolicy: FallbackToLogsOnError
      ports:
        [
          { name: http, containerPort: 8080, hostPort: 80, protocol: TCP },
          { name: dns, containerPort: 53, protocol: UDP },
        ]
      env:
        - { name: MODE, value: fast }
        - { name: NODE, valueFrom: { fieldRef: { apiVersion: v1, fieldPath: spec.nodeName } } }
        - { name: CPUS, valueFrom: { resourceFieldRef: { resource: limits.cpu, divisor: 1m } } }
        - { name: TOKEN, valueFrom: { secretKeyRef: { name: web, key: token, optional: true } } }
      envFrom: [{ prefix: WEB_, configMapRef: { name: web } }]
      resources:
        requests: { cpu: 100m, memory: 64Mi, example.com/gpu: 1 }
        limits: { cpu: 1, memory: 1Gi, example.com/gpu: 1 }
      livenessProbe:
        {
          httpGet: { path: /live, port: http, scheme: HTTP, httpHeaders: [{ name: X-Probe, value: live }] },
          periodSeconds: 5,
          successThreshold: 1,
        }
      readinessProbe: { tcpSocket: { port: 8080 }, failureThreshold: 3 }
      lifecycle: { preStop: { exec: { command: [stop] } } }
      securityContext: { allowPrivilegeEscalation: false, runAsGroup: 1000, capabilities: { drop: [ALL] } }
      volumeMounts:
        [{ name: config, mountPath: /etc/web, subPath: web, readOnly: true }, { name: cache, mountPath: /cache }]
  volumes:
    - { name: config, configMap: { name: web, defaultMode: 420, items: [{ key: a, path: a.conf, mode: 256 }] } }
    - { name: cache, emptyDir: { medium: Memory, sizeLimit: 1Gi } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 2
  minReadySeconds: 5
  progressDeadlineSeconds: 60
  revisionHistoryLimit: 3
  strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 25%, maxUnavailable: 0 } }
  selector: { matchLabels: { app: web }, matchExpressions: [{ key: tier, operator: In, values: [front] }] }
  template:
    metadata: { labels: { app: web, tier: front }, annotations: { note: text } }
    spec:
      containers: [{ name: web, image: web:1 }]
      nodeSelector: { kubernetes.io/os: linux }
      priorityClassName: high
      tolerations:
        - { key: dedicated, operator: Equal, value: web, effect: NoSchedule }
        - { operator: Exists, effect: NoExecute, tolerationSeconds: 30 }
      topologySpreadConstraints:
        - {
            maxSkew: 1,
            topologyKey: zone,
            whenUnsatisfiable: DoNotSchedule,
            minDomains: 2,
            labelSelector: { matchLabels: { app: web } },
          }
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{ matchExpressions: [{ key: arch, operator: In, values: [arm64] }] }]
          preferredDuringSchedulingIgnoredDuringExecution:
            - { weight: 10, preference: { matchExpressions: [{ key: cores, operator: Gt, values: ['4'] }] } }
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {
                weight: 100,
                podAffinityTerm:
                  { topologyKey: host, namespaces: [shop], labelSelector: { matchLabels: { app: web } } },
              }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: agent }
spec:
  updateStrategy: { type: RollingUpdate, rollingUpdate: { maxUnavailable: 10% } }
  selector: { matchLabels: { app: agent } }
  template:
    metadata: { labels: { app: agent } }
    spec:
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      containers:
        - name: agent
          image: agent:1
          ports: [{ containerPort: 9100, hostPort: 9100 }]
          securityContext: { privileged: true }
          volumeMounts: [{ name: root, mountPath: /host, mountPropagation: Bidirectional }]
      volumes:
        - { name: root, hostPath: { path: /var, type: Directory } }
        - { name: tls, secret: { secretName: agent } }
        - { name: share, nfs: { server: files, path: /share } }
        - { name: store, csi: { driver: csi.example.com } }
        - { name: claim, persistentVolumeClaim: { claimName: data } }
        - name: identity
          projected:
            sources:
              - serviceAccountToken: { path: token, expirationSeconds: 3600 }
              - downwardAPI: { items: [{ path: labels, fieldRef: { fieldPath: metadata.labels } }] }
              - configMap: { name: ca, items: [{ key: ca.crt, path: ca.crt }] }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: db }
spec:
  serviceName: db
  podManagementPolicy: Parallel
  updateStrategy: { type: RollingUpdate, rollingUpdate: { partition: 1 } }
  persistentVolumeClaimRetentionPolicy: { whenDeleted: Delete, whenScaled: Retain }
  selector: { matchLabels: { app: db } }
  template:
    metadata: { labels: { app: db } }
    spec: { containers: [{ name: db, image: db:1, volumeMounts: [{ name: data, mountPath: /data }] }] }
  volumeClaimTemplates:
    - { metadata: { name: data }, spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } } }
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: { generateName: web- }
spec:
  replicas: 1
  selector: { matchLabels: { app: web } }
  template:
    { metadata: { labels: { app: web } }, spec: { restartPolicy: Always, containers: [{ name: web, image: web:1 }] } }
---
apiVersion: batch/v1
kind: Job
metadata: { name: migrate }
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 2
  backoffLimit: 1
  ttlSecondsAfterFinished: 60
  podFailurePolicy: { rules: [{ action: FailJob, onExitCodes: { operator: In, values: [42] } }] }
  template: { spec: { restartPolicy: Never, containers: [{ name: migrate, image: migrate:1 }] } }
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: backup }
spec:
  schedule: '*/15 3 * jan-jun MON,5'
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 60
  successfulJobsHistoryLimit: 1
  jobTemplate:
    { spec: { template: { spec: { restartPolicy: OnFailure, containers: [{ name: backup, image: backup:1 }] } } } }
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  type: LoadBalancer
  selector: { app: web }
  externalTrafficPolicy: Local
  sessionAffinity: ClientIP
  sessionAffinityConfig: { clientIP: { timeoutSeconds: 60 } }
  loadBalancerSourceRanges: [10.0.0.0/8]
  ipFamilyPolicy: SingleStack
  ports:
    [
      { name: http, port: 80, targetPort: http, appProtocol: http },
      { name: dns, port: 53, targetPort: 5353, protocol: UDP },
    ]
---
{ apiVersion: v1, kind: Service, metadata: { name: db }, spec: { clusterIP: None, selector: { app: db } } }
---
{
  apiVersion: v1,
  kind: Service,
  metadata: { name: mail },
  spec: { type: ExternalName, externalName: mail.example.com },
}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web }
spec:
  ingressClassName: public
  defaultBackend: { service: { name: web, port: { name: http } } }
  tls: [{ hosts: ['*.example.com'], secretName: web }]
  rules:
    - host: shop.example.com
      http: { paths: [{ path: /cart, pathType: Prefix, backend: { service: { name: cart, port: { number: 80 } } } }] }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: web }
spec:
  podSelector: { matchLabels: { app: web } }
  policyTypes: [Ingress, Egress]
  ingress:
    [{ from: [{ namespaceSelector: { matchLabels: { team: shop } }, podSelector: {} }], ports: [{ port: http }] }]
  egress:
    [
      {
        to: [{ ipBlock: { cidr: 10.0.0.0/8, except: [10.1.0.0/16] } }],
        ports: [{ protocol: TCP, port: 8000, endPort: 9000 }],
      },
    ]
---
{
  apiVersion: v1,
  kind: ConfigMap,
  metadata: { name: web },
  immutable: true,
  data: { a.conf: text },
  binaryData: { logo: aGk= },
}
---
{
  apiVersion: v1,
  kind: Secret,
  metadata: { name: tls },
  type: kubernetes.io/tls,
  data: { tls.crt: aGk= },
  stringData: { tls.key: key },
}
---
{
  apiVersion: v1,
  kind: Secret,
  metadata: { name: pull },
  type: kubernetes.io/dockerconfigjson,
  data: { .dockerconfigjson: e30= },
}
---
{
  apiVersion: v1,
  kind: ServiceAccount,
  metadata: { name: web },
  automountServiceAccountToken: false,
  imagePullSecrets: [{ name: pull }],
}
---
{ apiVersion: v1, kind: Namespace, metadata: { name: shop, labels: { team: shop } } }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data }
spec:
  {
    accessModes: [ReadWriteOnce],
    storageClassName: fast,
    volumeMode: Filesystem,
    resources: { requests: { storage: 1Gi } },
  }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: 'shop:reader' }
aggregationRule: { clusterRoleSelectors: [{ matchLabels: { shop: reader } }] }
rules:
  [
    { apiGroups: [''], resources: [pods], resourceNames: [web], verbs: [get] },
    { nonResourceURLs: [/metrics], verbs: [get] },
  ]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: reader }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader }
subjects:
  [{ kind: ServiceAccount, name: web }, { kind: Group, apiGroup: rbac.authorization.k8s.io, name: 'shop:staff' }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: web }
spec: { minAvailable: 50%, unhealthyPodEvictionPolicy: AlwaysAllow, selector: { matchLabels: { app: web } } }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: web }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
  minReplicas: 2
  maxReplicas: 5
  metrics:
    - { type: Resource, resource: { name: cpu, target: { type: Utilization, averageUtilization: 80 } } }
    - { type: Pods, pods: { metric: { name: requests }, target: { type: AverageValue, averageValue: 1k } } }
  behavior:
    {
      scaleDown:
        { stabilizationWindowSeconds: 60, selectPolicy: Min, policies: [{ type: Pods, value: 1, periodSeconds: 60 }] },
    }
---
{
  apiVersion: scheduling.k8s.io/v1,
  kind: PriorityClass,
  metadata: { name: high },
  value: 1000,
  preemptionPolicy: Never,
}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: { name: defaults }
webhooks:
  - name: defaults.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    reinvocationPolicy: IfNeeded
    timeoutSeconds: 5
    clientConfig: { service: { name: hook, namespace: shop, path: /mutate, port: 443 } }
    objectSelector: { matchExpressions: [{ key: skip, operator: DoesNotExist }] }
    rules:
      [
        {
          apiGroups: [apps],
          apiVersions: [v1],
          operations: [CREATE, UPDATE],
          resources: [deployments],
          scope: Namespaced,
        },
      ]
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: { name: v1.metrics.example.com }
spec:
  {
    group: metrics.example.com,
    version: v1,
    groupPriorityMinimum: 100,
    versionPriority: 10,
    service: { name: metrics, namespace: shop, port: 443 },
  }
