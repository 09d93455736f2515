export const IMAGE = 'registry.redhat.io/multiarch-tuning/multiarch-tuning-rhel9-operator:1.2.0';

/** What the manager and the three operand Deployments have alike. */
export const DEPLOYMENT = {
  image: IMAGE,
  command: ['/manager'],
  replicas: 2,
  env: { NAMESPACE: { fieldRef: { fieldPath: 'metadata.namespace' } } },
  resources: { requests: { cpu: '10m', memory: '64Mi' } },
  livenessProbe: { httpGet: { path: '/healthz', port: 8081 }, initialDelaySeconds: 15 },
  readinessProbe: { httpGet: { path: '/readyz', port: 8081 } },
} as const;

export const METRICS = { port: 8443, authenticated: true } as const;
