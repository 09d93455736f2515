import { closeSync, openSync, writeSync } from 'node:fs';

export const OPERATOR = 'system:serviceaccount:tuning:manager';
export const OPERATOR_USAGE = `usage: 1
accounts:
  - serviceAccount: tuning/manager
    uses:
      - { does: watch, resource: pods, scope: cluster }
      - { does: update, resource: leases.coordination.k8s.io, scope: cluster }
`;

/** verb, group, resource, subresource: the traffic of a busy cluster, leases foremost. */
const TRAFFIC: readonly (readonly [string, string, string, string?])[] = [
  ['update', 'coordination.k8s.io', 'leases'],
  ['update', 'coordination.k8s.io', 'leases'],
  ['get', 'coordination.k8s.io', 'leases'],
  ['get', '', 'configmaps'],
  ['get', '', 'secrets'],
  ['get', 'apps', 'deployments'],
  ['list', '', 'pods'],
  ['watch', '', 'pods'],
  ['patch', '', 'pods', 'status'],
  ['create', '', 'events'],
  ['delete', '', 'pods'],
];

/**
 * Writes a log as the API server does under OpenShift's default policy: metadata only, no RequestReceived stage.
 * 61 accounts work in 199 namespaces on objects whose names never repeat. Returns the number of requests.
 */
export function writeAuditLog(file: string, bytes: number): number {
  const descriptor = openSync(file, 'w');
  let requests = 0;
  for (let written = 0; written < bytes;) {
    const events = Array.from({ length: 1000 }, () => stagesOf(requests++)).flat();
    written += writeSync(
      descriptor,
      events.map((event) => `${JSON.stringify(event).replaceAll('&', '\\u0026')}\n`).join(''),
    );
  }
  closeSync(descriptor);
  return requests;
}

function stagesOf(i: number): object[] {
  const [verb, group, resource, subresource] = TRAFFIC[i % TRAFFIC.length] ?? ['get', '', 'pods'];
  const [home, account] = i % 61 === 0 ? ['tuning', 'manager'] : [`openshift-operator-${i % 61}`, 'controller-manager'];
  const hash = (Math.imul(i, 2654435761) >>> 0).toString(16).padStart(8, '0');
  const uid = `${hash}-5f1c-4d0e-9a57-${i.toString(16).padStart(12, '0')}`;
  const namespace = `site-${i % 199}`;
  const name = verb === 'list' || verb === 'watch' ? undefined : `worker-${hash}`;
  const path = [group ? `/apis/${group}/v1` : '/api/v1', 'namespaces', namespace, resource, name, subresource];
  const time = new Date(Date.UTC(2025, 0, 1) + i * 5).toISOString().replace('Z', '417Z');
  const isRefused = i % 997 === 0;
  const username = `system:serviceaccount:${home}:${account}`;
  const message = `${resource} is forbidden: User "${username}" cannot ${verb} resource "${resource}" in API group "${group}" in the namespace "${namespace}"`;
  const reason = `RBAC: allowed by ClusterRoleBinding "${home}" of ClusterRole "${home}" to ServiceAccount "${account}/${home}"`;
  return (verb === 'watch' && !isRefused ? ['ResponseStarted', 'ResponseComplete'] : ['ResponseComplete']).map(
    (stage) => ({
      kind: 'Event',
      apiVersion: 'audit.k8s.io/v1',
      level: 'Metadata',
      auditID: uid,
      stage,
      requestURI: `${path.filter(Boolean).join('/')}?${name ? 'timeout=10s' : `resourceVersion=${i}&timeoutSeconds=421`}`,
      verb,
      user: {
        username,
        uid: `7c1e52aa-90b3-4c6f-8d21-${String(i % 61).padStart(12, '0')}`,
        groups: ['system:serviceaccounts', `system:serviceaccounts:${home}`, 'system:authenticated'],
        extra: {
          'authentication.kubernetes.io/pod-name': [`${account}-6d9f7c8b54-x2k7q`],
          'authentication.kubernetes.io/pod-uid': ['0b6f3c1d-27e4-4a89-b5d0-93c7e1f2a684'],
        },
      },
      sourceIPs: [`192.0.2.${i % 61}`],
      userAgent: 'manager/v0.0.0 (linux/amd64) kubernetes/$Format',
      objectRef: { resource, namespace, name, apiGroup: group || undefined, apiVersion: 'v1', subresource },
      responseStatus: isRefused
        ? { metadata: {}, status: 'Failure', message, reason: 'Forbidden', details: { kind: resource }, code: 403 }
        : { metadata: {}, code: verb === 'create' ? 201 : 200 },
      requestReceivedTimestamp: time,
      stageTimestamp: time,
      annotations: {
        'authorization.k8s.io/decision': isRefused ? 'forbid' : 'allow',
        'authorization.k8s.io/reason': isRefused ? '' : reason,
      },
    }),
  );
}
