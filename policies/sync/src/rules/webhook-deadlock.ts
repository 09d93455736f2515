import { type AdmissionRequest, creationOf, type Wait, waitsOf, type Webhook, Webhooks } from '@keelson/admission';
import { defineRule, type Index } from '@keelson/engine';
import { groupBy, type Manifest, type Pod } from '@keelson/kube';
import { isForArgo, isInEarlierWave, timelinesOf } from '../timeline';

/** Something that must be created before a pod runs. */
interface Need {
  readonly what: string;
  readonly request: AdmissionRequest;
  /** Whether the sync is sure to register the webhook first. */
  readonly blocksFirstSync: boolean;
}

const example = (selector: string): string => `apiVersion: v1
kind: Pod
metadata: { name: guard, namespace: demo, labels: { app: guard } }
spec: { containers: [{ name: guard, image: 'registry.example/guard:1.0.0' }] }
---
apiVersion: v1
kind: Service
metadata: { name: guard, namespace: demo }
spec: { selector: { app: guard }, ports: [{ port: 443 }] }
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: { name: guard }
webhooks:
  - name: pods.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: { service: { name: guard, namespace: demo } }
    rules: [{ apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods] }]
${selector}`;

export const webhookDeadlock = defineRule({
  id: 'sync/webhook-deadlock',
  severity: 'warning',
  summary: 'A fail-closed webhook intercepts what its own pods need to start.',
  description:
    'While no pod serves the webhook, the API server refuses all that it matches, so the pods cannot come back until ' +
    'somebody deletes the configuration. It is an error where Argo CD registers the webhook in an earlier wave, ' +
    'since the pods then never start.',
  remedy:
    "exempt the webhook's own namespace or pods with a namespaceSelector or an objectSelector, or set failurePolicy: Ignore",
  messages: {
    restart:
      'webhook {{name}} fails closed and matches {{what}}, so {{workload}} cannot start while none of its pods serves it',
    never:
      'webhook {{name}} fails closed, matches {{what}} and is registered in an earlier wave, so {{workload}} never starts',
  },
  example: {
    bad: example(''),
    good: example(`    namespaceSelector:
      matchExpressions: [{ key: kubernetes.io/metadata.name, operator: NotIn, values: [demo] }]
`),
  },
  *check(index) {
    const webhooks = new Webhooks(index.objects);
    for (const webhook of webhooks.failClosed) {
      const at = webhook.field;
      const matched = webhook.pods.map((pod) =>
        needsOf(index, webhook, pod)
          .map((need) => ({ ...need, pod, match: webhooks.match(webhook, need.request) }))
          .filter(({ match }) => match !== 'no'),
      );
      // One workload that can start is enough to let the others in.
      if (matched.some((needs) => needs.length === 0)) continue;
      const sure = matched.map((needs) => needs.filter(({ match }) => match === 'yes'));
      const isStuck = sure.every((needs) => needs.some(({ blocksFirstSync }) => blocksFirstSync));
      const need = sure[0]?.find(({ blocksFirstSync }) => blocksFirstSync || !isStuck);
      if (!need || sure.some((needs) => needs.length === 0)) {
        const unknown = 'its matchConditions, or on the labels of a Namespace that the input lacks';
        yield { at, unchecked: `whether the webhook blocks its own pods depends on ${unknown}` };
        continue;
      }
      yield {
        at,
        message: isStuck ? 'never' : 'restart',
        severity: isStuck ? 'error' : 'warning',
        related: need.pod.workload.root,
        data: { name: at.get('name').string, what: need.what, workload: String(need.pod.workload) },
      };
    }
  },
});

function needsOf(index: Index, { field }: Webhook, { workload, namespace, metadata }: Pod): Need[] {
  const configuration = field.manifest;
  const timeline = timelinesOf(index).find(({ moments }) => moments.has(configuration));
  const registered = timeline?.moments.get(configuration);
  const comesLater = (object: Manifest): boolean => {
    const moment = timeline?.moments.get(object);
    if (!timeline || !registered || !moment) return false;
    return isInEarlierWave(registered, moment) && isForArgo(timeline.unit, [configuration, object]);
  };
  const made = (what: string, group: string, resource: string, labels = new Map<string, string>()): Need => ({
    what,
    request: { group, versions: ['v1'], resource, namespace, labels },
    blocksFirstSync: comesLater(workload),
  });
  const written = (object: Manifest): Need[] =>
    comesLater(object)
      ? [{ what: String(object), request: creationOf(object, index.catalog), blocksFirstSync: true }]
      : [];

  const labels = new Map(metadata.get('labels').stringMap());
  const waits = (index.memo(waitsByWaiter).get(workload) ?? []).filter(({ cause }) => cause === 'reference');
  return [
    made('its own pods', '', 'pods', labels),
    ...(workload.kind === 'Deployment' ? [made('its own ReplicaSets', 'apps', 'replicasets', labels)] : []),
    ...[workload, ...waits.map(({ on }) => on)].flatMap(written),
    // A controller makes this Secret in its own time, which may be after the webhook is registered.
    ...waits
      .filter(({ on }) => on.kind === 'Certificate' || on.kind === 'Service')
      .map(({ on, field: { string: name } }) => ({
        ...made(`Secret ${name}`, '', 'secrets', new Map(on.get('spec', 'secretTemplate', 'labels').stringMap())),
        blocksFirstSync: false,
      })),
  ];
}

function waitsByWaiter(index: Index): Map<Manifest, Wait[]> {
  return groupBy(waitsOf(index.objects), ({ waiter }) => waiter);
}
