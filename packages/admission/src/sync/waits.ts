import {
  ApiCatalog,
  defaultTarget,
  ensure,
  type Field,
  groupBy,
  type Manifest,
  type Pod,
  podOf,
  referencesOf,
} from '@keelson/kube';
import { kindDefinedBy } from './order';
import { type Backend, creationOf, Webhooks } from './webhooks';

const RBAC = 'rbac.authorization.k8s.io';
const SCC = 'SecurityContextConstraints.security.openshift.io';
const SERVING_CERT = 'service.beta.openshift.io/serving-cert-secret-name';

/** `waiter` cannot be applied, or its pods cannot start or work, before `on`. */
export interface Wait {
  readonly waiter: Manifest;
  readonly on: Manifest;
  /** In `waiter`. Waits that share one Field object are alternatives: any of them will do. */
  readonly field: Field;
  /** `reference`: a pod names it. `permission`: it grants something to a pod's account. */
  readonly cause: 'reference' | 'permission' | 'crd' | 'webhook';
  /** Whether `on` must be running, and so in an earlier wave. Otherwise it need only be applied no later. */
  readonly untilHealthy: boolean;
  /** The webhook configuration or CRD that makes the API server call `on`. */
  readonly through?: Manifest;
}

type Lookup = ReadonlyMap<string, readonly Manifest[]>;

/** What the objects need from each other. A Certificate, or a Service with a serving certificate, stands for its Secret. */
export function waitsOf(manifests: readonly Manifest[]): Wait[] {
  const providers = new Map<string, Manifest[]>();
  for (const manifest of manifests) {
    for (const key of providedBy(manifest)) ensure(providers, key, () => []).push(manifest);
  }
  const ofPods = manifests
    .flatMap((manifest) => podOf(manifest) ?? [])
    .flatMap((pod) => [...referenceWaits(pod, providers), ...permissionWaits(pod, providers)]);
  return [...ofPods, ...customResourceWaits(manifests, ofPods)];
}

function keyOf(groupKind: string, name: string | undefined, namespace = ''): string {
  return `${groupKind}/${namespace}/${name}`;
}

function providedBy(manifest: Manifest): string[] {
  const { groupKind, name, namespace } = manifest;
  const own = keyOf(groupKind, name, namespace);
  switch (groupKind) {
    case 'Certificate.cert-manager.io':
      return [keyOf('Secret', manifest.get('spec', 'secretName').string, namespace)];
    case 'Service':
      return manifest.annotation(SERVING_CERT).isSet
        ? [keyOf('Secret', manifest.annotation(SERVING_CERT).string, namespace)]
        : [];
    case `RoleBinding.${RBAC}`:
    case `ClusterRoleBinding.${RBAC}`:
      return manifest
        .get('subjects')
        .items()
        .filter((subject) => subject.get('kind').string === 'ServiceAccount')
        .map((subject) => keyOf('grant', subject.get('name').string, subject.get('namespace').string || namespace));
    default:
      return [own];
  }
}

function referenceWaits(pod: Pod, providers: Lookup): Wait[] {
  const needed = referencesOf(pod).filter(({ groupKind, name, optional, key, field }) => {
    const isDefaultAccount = groupKind === 'ServiceAccount' && name === 'default';
    return !optional && key === undefined && !isDefaultAccount && !field.path.includes('imagePullSecrets');
  });
  const scc = pod.metadata.get('annotations', 'openshift.io/required-scc');
  const sccs = scc.string ? [{ groupKind: SCC, name: scc.string, field: scc }] : [];
  return [...needed, ...sccs].flatMap(({ groupKind, name, field }) => {
    const found = providers.get(keyOf(groupKind, name, pod.namespace)) ?? providers.get(keyOf(groupKind, name)) ?? [];
    return found.map((on): Wait => ({ waiter: pod.workload, on, field, cause: 'reference', untilHealthy: false }));
  });
}

function permissionWaits({ workload, spec, serviceAccount, namespace }: Pod, providers: Lookup): Wait[] {
  const grants = (providers.get(keyOf('grant', serviceAccount, namespace)) ?? []).flatMap((binding) => {
    const kind = binding.get('roleRef', 'kind').string;
    const name = binding.get('roleRef', 'name').string;
    const key = keyOf(`${kind}.${RBAC}`, name, kind === 'Role' ? binding.namespace : undefined);
    return [binding, ...(providers.get(key) ?? [])];
  });
  return [...new Set(grants)].map((on) => ({
    waiter: workload,
    on,
    field: spec.get('serviceAccountName'),
    cause: 'permission',
    untilHealthy: false,
  }));
}

function customResourceWaits(manifests: readonly Manifest[], ofPods: readonly Wait[]): Wait[] {
  const crds = groupBy(manifests, kindDefinedBy);
  crds.delete(undefined);
  const webhooks = new Webhooks(manifests);
  const catalog =
    webhooks.failClosed.length > 0 ? ApiCatalog.for(defaultTarget()).withCrds([...crds.values()].flat()) : undefined;
  const needers = groupBy(ofPods, ({ on }) => on);

  const waitsOnBackend = (waiter: Manifest, { service, pods }: Backend, through: Manifest): Wait[] => {
    // No order helps an object that the webhook's own pods need, and a cycle would defeat whoever derives waves.
    if (needers.get(waiter)?.some((wait) => pods.some(({ workload }) => workload === wait.waiter))) return [];
    const shared = { waiter, through, cause: 'webhook', field: waiter.get('kind') } as const;
    return [
      ...pods.flatMap(({ workload }) => (workload === waiter ? [] : { ...shared, on: workload, untilHealthy: true })),
      { ...shared, on: service, field: waiter.get('kind'), untilHealthy: false },
    ];
  };

  return manifests.flatMap((waiter) => {
    const field = waiter.get('kind');
    const waits = (crds.get(waiter.groupKind) ?? []).flatMap((crd): Wait[] => {
      const converter = needsConversion(waiter, crd)
        ? webhooks.backendOf(crd.get('spec', 'conversion', 'webhook', 'clientConfig'))
        : undefined;
      const own: Wait = { waiter, on: crd, field, cause: 'crd', untilHealthy: false };
      return [own, ...(converter ? waitsOnBackend(waiter, converter, crd) : [])];
    });
    if (!catalog || catalog.knowsWholeGroup(waiter.group)) return waits;
    const called = webhooks.intercepting(creationOf(waiter, catalog));
    return waits.concat(called.flatMap((webhook) => waitsOnBackend(waiter, webhook, webhook.field.manifest)));
  });
}

function needsConversion({ version }: Manifest, crd: Manifest): boolean {
  if (crd.get('spec', 'conversion', 'strategy').string !== 'Webhook') return false;
  const versions = crd.get('spec', 'versions').items();
  return versions.some((one) => one.get('storage').boolean === true && one.get('name').string !== version);
}
