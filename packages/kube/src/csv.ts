import type { Field, Path } from './field';
import { type KubeObject, Manifest } from './manifest';

/** OLM goes by the kind alone, and some published bundles leave the group out. */
export function isCsv(object: { readonly kind: string }): boolean {
  return object.kind === 'ClusterServiceVersion';
}

/** The namespaces that an OperatorGroup tells an operator to serve. */
export type TargetNamespaces = 'all' | readonly string[];

const RBAC_API = 'rbac.authorization.k8s.io/v1';

export function supportedInstallModes(csv: Manifest): string[] {
  return csv
    .get('spec', 'installModes')
    .items()
    .filter((mode) => mode.get('supported').boolean === true)
    .flatMap((mode) => mode.get('type').string ?? []);
}

/** What a live CSV was told to serve; otherwise the least that any install of it is granted. */
export function assumedTargets(csv: Manifest): TargetNamespaces {
  const told = csv.annotation('olm.targetNamespaces').string;
  if (told !== undefined) return told === '' ? 'all' : told.split(',');
  const modes = supportedInstallModes(csv);
  return modes.length > 0 && modes.every((mode) => mode === 'AllNamespaces') ? 'all' : [csv.namespace ?? 'default'];
}

/** The objects that OLM makes from a ClusterServiceVersion, each traced to its lines. None for another kind. */
export function objectsOfCsv(csv: Manifest, targets?: TargetNamespaces): Manifest[] {
  if (!isCsv(csv)) return [];
  const install = csv.get('spec', 'install', 'spec');
  const own = csv.namespace ?? 'default';
  const served = targets ?? assumedTargets(csv);
  const namespaces = served === 'all' ? [undefined] : [...new Set([own, ...served])];
  const permissions = install.get('permissions').items();
  const clusterPermissions = install.get('clusterPermissions').items();
  return [
    ...accountsOf([...permissions, ...clusterPermissions], own),
    ...permissions.flatMap((entry) => namespaces.flatMap((namespace) => grantOf(entry, own, namespace))),
    ...clusterPermissions.flatMap((entry) => grantOf(entry, own, undefined)),
    ...install
      .get('deployments')
      .items()
      .map((entry) => deploymentOf(entry, own)),
  ];
}

function derive(
  entry: Field,
  object: KubeObject,
  namespace: string | undefined,
  below: (path: Path) => Path,
): Manifest {
  const from = entry.manifest;
  return new Manifest(object, from.source, namespace, { from, trace: (path) => [...entry.path, ...below(path)] });
}

function accountsOf(entries: readonly Field[], namespace: string): Manifest[] {
  const byName = new Map(entries.toReversed().map((entry) => [entry.get('serviceAccountName').string, entry]));
  return [...byName].flatMap(([name, entry]) => {
    if (!name || name === 'default') return [];
    const account = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, namespace } };
    return derive(entry, account, namespace, () => ['serviceAccountName']);
  });
}

/** A role and its binding, in `namespace` or else across the cluster. */
function grantOf(entry: Field, own: string, namespace: string | undefined): Manifest[] {
  const account = entry.get('serviceAccountName').string;
  if (!account) return [];
  const kind = namespace === undefined ? 'ClusterRole' : 'Role';
  // OLM ends these names in a hash, so nothing else can refer to them.
  const metadata = { name: [entry.manifest.name, account, ...entry.path.slice(-2)].join('-'), namespace };
  const role = { apiVersion: RBAC_API, kind, metadata, rules: entry.get('rules').value };
  const binding = {
    apiVersion: RBAC_API,
    kind: `${kind}Binding`,
    metadata,
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind, name: metadata.name },
    subjects: [{ kind: 'ServiceAccount', name: account, namespace: own }],
  };
  return [
    derive(entry, role, namespace, (path) => (path[0] === 'rules' ? path : [])),
    derive(entry, binding, namespace, () => ['serviceAccountName']),
  ];
}

function deploymentOf(entry: Field, namespace: string): Manifest {
  const metadata = { name: entry.get('name').value, namespace, labels: entry.get('label').value };
  const deployment = { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec: entry.get('spec').value };
  return derive(entry, deployment, namespace, (path) => {
    if (path[0] === 'spec') return path;
    return path[1] === 'labels' ? ['label', ...path.slice(2)] : ['name'];
  });
}
