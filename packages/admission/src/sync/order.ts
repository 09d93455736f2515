import { compareText, type Manifest } from '@keelson/kube';
import { commaList } from './options';

const PHASES = ['PreSync', 'Sync', 'PostSync', 'SyncFail'] as const;
export type SyncPhase = (typeof PHASES)[number];

export interface SyncStep {
  readonly manifest: Manifest;
  readonly phase: SyncPhase;
  readonly wave: number;
}

const HELM_PHASES: ReadonlyMap<string, SyncPhase> = new Map([
  ['pre-install', 'PreSync'],
  ['pre-upgrade', 'PreSync'],
  ['post-install', 'PostSync'],
  ['post-upgrade', 'PostSync'],
]);

const KINDS = `Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy PodDisruptionBudget ServiceAccount
  Secret SecretList ConfigMap StorageClass PersistentVolume PersistentVolumeClaim CustomResourceDefinition ClusterRole
  ClusterRoleList ClusterRoleBinding ClusterRoleBindingList Role RoleList RoleBinding RoleBindingList Service DaemonSet
  Pod ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress
  APIService`.split(/\s+/);
const RANKS: ReadonlyMap<string, number> = new Map(KINDS.map((kind, rank) => [kind, rank]));

/** The order in which Argo CD applies one Application. A hook appears once for each of its phases, so maybe never. */
export function syncOrder(manifests: readonly Manifest[], destinationNamespace?: string): SyncStep[] {
  const sorted = manifests
    .flatMap((manifest) => phasesOf(manifest).map((phase) => ({ manifest, phase, wave: waveOf(manifest) })))
    .sort(compareSteps);
  const withNamespaces = hoist(
    sorted,
    (manifest) => (manifest.groupKind === 'Namespace' ? manifest.name : undefined),
    (manifest) => manifest.get('metadata', 'namespace').string || destinationNamespace || manifest.namespace,
  );
  return hoist(withNamespaces, kindDefinedBy, (manifest) => manifest.groupKind);
}

function kindDefinedBy(manifest: Manifest): string | undefined {
  if (manifest.groupKind !== 'CustomResourceDefinition.apiextensions.k8s.io') return undefined;
  return `${manifest.get('spec', 'names', 'kind').string}.${manifest.get('spec', 'group').string}`;
}

function phasesOf(manifest: Manifest): SyncPhase[] {
  const own = manifest.annotation('argocd.argoproj.io/hook');
  const helm = manifest.annotation('helm.sh/hook');
  if (!own.isSet && (!helm.isSet || helm.string === 'crd-install')) return ['Sync'];
  const hooks = commaList(own);
  if (hooks.includes('Skip')) return [];
  const hasOwn = hooks.some((hook) => [...PHASES, 'PreDelete', 'PostDelete'].includes(hook));
  const named = hasOwn ? hooks : commaList(helm).flatMap((hook) => HELM_PHASES.get(hook) ?? []);
  return PHASES.filter((phase) => named.includes(phase));
}

function waveOf(manifest: Manifest): number {
  const texts = ['argocd.argoproj.io/sync-wave', 'helm.sh/hook-weight'].map((key) => manifest.annotation(key).string);
  return Number(texts.find((text) => /^[+-]?\d+$/.test(text ?? '')) ?? 0);
}

function compareSteps(a: SyncStep, b: SyncStep): number {
  return (
    PHASES.indexOf(a.phase) - PHASES.indexOf(b.phase) ||
    a.wave - b.wave ||
    kindRank(a.manifest.kind) - kindRank(b.manifest.kind) ||
    compareText(a.manifest.name, b.manifest.name)
  );
}

type KeyOf = (manifest: Manifest) => string | undefined;

/** Moves each provider just before its first user, into that user's phase and wave. */
function hoist(steps: readonly SyncStep[], provides: KeyOf, needs: KeyOf): SyncStep[] {
  const providers = new Map<string | undefined, SyncStep>();
  for (const step of steps) {
    const key = provides(step.manifest);
    if (key !== undefined && !providers.has(key)) providers.set(key, step);
  }
  const placed = new Map<SyncStep, SyncStep>();
  for (const step of steps) {
    const provider = providers.get(needs(step.manifest));
    if (provider && !placed.has(provider)) placed.set(provider, { ...step, manifest: provider.manifest });
    if (!placed.has(step)) placed.set(step, step);
  }
  return [...placed.values()];
}

/** Where a kind sorts inside a wave. The kinds that Argo CD does not list tie for last. */
export function kindRank(kind: string): number {
  return RANKS.get(kind) ?? KINDS.length;
}
