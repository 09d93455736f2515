import { type Wait, waitsOf } from '@keelson/admission';
import { defineRule, type Index, type Severity, type SyncUnit, type Violation } from '@keelson/engine';
import { groupBy, type Manifest } from '@keelson/kube';
import {
  existsOutside,
  isForArgo,
  isInEarlierWave,
  landed,
  type Moment,
  type Timeline,
  timelinesOf,
  timeOf,
} from '../timeline';

type MessageId = 'late' | 'lateForArgo' | 'permission' | 'webhook' | 'race' | 'refusedOnce';
type Verdict = readonly [MessageId, Severity];

/** Kinds that stay unhealthy, and so hold the sync, until their pods run. */
const AWAITED = new Set([
  'Pod',
  'Job.batch',
  'Deployment.apps',
  'ReplicaSet.apps',
  'StatefulSet.apps',
  'DaemonSet.apps',
]);

const FIXES: Partial<Record<MessageId, string>> = {
  race: "give the object a later wave than the webhook's workload",
  webhook: "give the object a later wave than the webhook's workload and Service",
  refusedOnce: 'move the needed object to an earlier wave',
};

const example = (wave: number): string => `apiVersion: v1
kind: ServiceAccount
metadata: { name: web, namespace: demo, annotations: { argocd.argoproj.io/sync-wave: '${wave}' } }
---
apiVersion: v1
kind: Pod
metadata: { name: web, namespace: demo }
spec: { serviceAccountName: web, containers: [{ name: web, image: 'registry.example/web:1.0.0' }] }
`;

export const order = defineRule<MessageId>({
  id: 'sync/order',
  severity: 'error',
  summary: 'An object waits on one of a later phase or wave.',
  description:
    'Argo CD waits for each wave to be healthy, so the first sync never reaches the needed object. It is a warning ' +
    'where the sync only races, where Argo CD may not wait for the workload, and where nothing shows that Argo CD ' +
    'is used and Helm would cope. List an object that the cluster already has under `external`.',
  remedy: 'move the needed object to the same phase and wave, or an earlier one',
  messages: {
    late: '{{waiter}} is applied in {{early}}, but needs {{on}}, which comes in {{late}}',
    lateForArgo: 'a first sync by Argo CD would apply {{waiter}} in {{early}}, but {{on}}, which it needs, in {{late}}',
    permission: '{{waiter}} starts in {{early}}, but its account gets the permissions of {{on}} only in {{late}}',
    webhook:
      '{{waiter}} is applied in {{early}} and must pass the webhook of {{through}}, but {{on}} comes in {{late}}',
    race: '{{waiter}} is refused until {{on}} serves the webhook of {{through}}, and both are applied in {{early}}',
    refusedOnce: '{{waiter}} is refused until a retry, since Argo CD applies {{on}} after it in {{early}}',
  },
  example: { bad: example(1), good: example(0) },
  *check(index) {
    for (const timeline of timelinesOf(index)) yield* faultsOf(index, timeline);
  },
});

function* faultsOf(index: Index, { unit, moments }: Timeline): Iterable<Violation<MessageId>> {
  const isArgos = isForArgo(unit, unit.objects);
  if (!isArgos && new Set([...moments.values()].map(timeOf)).size < 2) return;
  const momentOf = new Map([...moments].map(([manifest, moment]) => [landed(manifest, unit), moment]));
  const reported = new Set<string>();
  for (const [field, alternatives] of groupBy(waitsOf([...momentOf.keys()]), (wait) => wait.field)) {
    // They are found in the order of the sync, so the first is the earliest.
    const [wait] = alternatives;
    const [early, late] = [wait && momentOf.get(wait.waiter), wait && momentOf.get(wait.on)];
    if (!wait || !early || !late || isMetOutside(index, wait)) continue;
    // A webhook that is registered after the object never sees it.
    const registered = wait.through && momentOf.get(wait.through);
    if (registered && registered.position > early.position) continue;
    const verdict = isInEarlierWave(early, late)
      ? judgeLate(wait, early, late, unit)
      : isArgos && timeOf(early) === timeOf(late) && judgeSameWave(wait, early, late);
    if (!verdict) continue;
    const [message, severity] = verdict;
    // One finding speaks for all the grants of a pod, and for all the objects of a kind that a webhook refuses in a wave.
    const subject = wait.through ? `${wait.through} ${wait.waiter.groupKind} ${timeOf(early)}` : early.position;
    const key = `${subject} ${message}`;
    if (wait.cause !== 'reference' && reported.has(key)) continue;
    reported.add(key);
    const names = { waiter: String(wait.waiter), on: String(wait.on), through: String(wait.through) };
    yield {
      at: early.manifest.get(...field.path),
      message,
      severity,
      fix: FIXES[message],
      related: late.manifest.root,
      data: { ...names, early: timeOf(early), late: timeOf(late) },
    };
  }
}

function isMetOutside(index: Index, { on, field, cause }: Wait): boolean {
  const standsForSecret = cause === 'reference' && ['Certificate', 'Service'].includes(on.kind);
  return (
    existsOutside(index, on.groupKind, on.name, on.namespace) ||
    (standsForSecret && existsOutside(index, 'Secret', field.string ?? '', on.namespace))
  );
}

function judgeLate({ waiter, on, cause }: Wait, early: Moment, late: Moment, unit: SyncUnit): Verdict | undefined {
  const isArgos = isForArgo(unit, [waiter, on]);
  if (cause === 'webhook') return ['webhook', isArgos ? 'error' : 'warning'];
  if (cause === 'permission') {
    const isForLaterHook = late.phase !== early.phase && late.phase !== 'Sync';
    return isForLaterHook ? undefined : ['permission', 'warning'];
  }
  if (!isArgos && !holdsHelmInstall(early)) return ['lateForArgo', 'warning'];
  return ['late', isAwaited(waiter) ? 'error' : 'warning'];
}

function judgeSameWave({ waiter, on, cause, untilHealthy }: Wait, early: Moment, late: Moment): Verdict | undefined {
  if (untilHealthy) return ['race', 'warning'];
  // Admission looks up a pod's classes and its SCC. A controller tries again by itself, but nothing does for a bare Pod.
  const isLookedUp = cause === 'reference' && waiter.groupKind === 'Pod' && on.namespace === undefined;
  return isLookedUp && late.position > early.position ? ['refusedOnce', 'warning'] : undefined;
}

/** Helm waits only for hooks that are Jobs or Pods, and unlike Argo CD runs no upgrade hook on a first install. */
function holdsHelmInstall({ manifest, phase }: Moment): boolean {
  const hooks = (manifest.annotation('helm.sh/hook').string ?? '').split(',').map((hook) => hook.trim());
  return ['Job', 'Pod'].includes(manifest.kind) && hooks.includes(phase === 'PreSync' ? 'pre-install' : 'post-install');
}

function isAwaited(workload: Manifest): boolean {
  const spec = workload.get('spec');
  const isIdle = spec.get('replicas').number === 0 || spec.get('suspend').boolean || spec.get('paused').boolean;
  const isAlwaysHealthy = workload.kind === 'DaemonSet' && spec.get('updateStrategy', 'type').string === 'OnDelete';
  return AWAITED.has(workload.groupKind) && !isIdle && !isAlwaysHealthy;
}
