export const MANAGER = 'system:serviceaccount:demo:manager';

export interface EventParts {
  readonly id?: string;
  readonly stage?: string;
  readonly user?: string;
  readonly as?: string;
  readonly verb?: string;
  readonly uri?: string;
  /** `null` for a URL. */
  readonly ref?: object | null;
  readonly code?: number;
  readonly message?: string;
  readonly decision?: string;
  readonly reason?: string;
  readonly second?: number;
}

let serial = 0;

/** An event with its keys in the API server's order. */
export function auditEvent(parts: EventParts = {}): Record<string, unknown> {
  const { stage = 'ResponseComplete', code = 200, decision = 'allow', reason = '', second = 0, ref } = parts;
  const time = new Date(Date.UTC(2025, 0, 1, 0, 0, second)).toISOString().replace('Z', '000Z');
  const isAnswered = stage !== 'RequestReceived';
  return {
    kind: 'Event',
    apiVersion: 'audit.k8s.io/v1',
    level: 'Metadata',
    auditID: parts.id ?? `id-${serial++}`,
    stage,
    requestURI: parts.uri ?? '/api/v1/namespaces/demo/pods',
    verb: parts.verb ?? 'list',
    user: { username: parts.user ?? MANAGER, groups: ['system:authenticated'], extra: { scope: ['a', 'b'] } },
    impersonatedUser: parts.as === undefined ? undefined : { username: parts.as },
    sourceIPs: ['192.0.2.1'],
    objectRef: ref === null ? undefined : (ref ?? { resource: 'pods', namespace: 'demo', apiVersion: 'v1' }),
    responseStatus: isAnswered ? { metadata: {}, message: parts.message, code } : undefined,
    requestReceivedTimestamp: time,
    stageTimestamp: time,
    annotations: isAnswered
      ? { 'authorization.k8s.io/decision': decision, 'authorization.k8s.io/reason': reason }
      : undefined,
  };
}

export const jsonLines = (events: readonly unknown[]): string =>
  events.map((event) => `${JSON.stringify(event)}\n`).join('');
