import { type Field, holdsPod, isRecord, labelsInclude, type Manifest, selectorMatches } from '@keelson/kube';
import { type NestedValue, valuesIn } from './rendered';

/** A label selector somewhere in an object. */
export interface Selector {
  readonly field: Field;
  /** The kind that it picks from. Undefined when that is not known. */
  readonly kind?: string;
  /** Undefined when it may reach into any namespace. */
  readonly namespace?: string;
}

const KIND_BY_KEY: ReadonlyMap<string, string> = new Map([
  ['podSelector', 'Pod'],
  ['namespaceSelector', 'Namespace'],
  ['nodeSelector', 'Node'],
  ['clusterRoleSelectors', 'ClusterRole'],
  ['machineConfigSelector', 'MachineConfig'],
  ['machineConfigPoolSelector', 'MachineConfigPool'],
]);

const KIND_BY_OWNER: ReadonlyMap<string, string> = new Map([
  ['Service', 'Pod'],
  ['PodDisruptionBudget', 'Pod'],
  ['PodMonitor', 'Pod'],
  ['ServiceMonitor', 'Service'],
]);

export function selectorsIn(manifest: Manifest): Selector[] {
  return valuesIn(manifest)
    .filter(({ key }) => /selectors?$/i.test(key))
    .flatMap((found) => {
      const fields = isRecord(found.field.value) ? [found.field] : found.field.items();
      const kind = kindPickedBy(found, manifest);
      const isLocal = kind === 'Pod' && found.parentPath === 'spec' && found.kind !== 'PodMonitor';
      return fields.map((field) => ({ field, kind, namespace: isLocal ? manifest.namespace : undefined }));
    });
}

/** Takes both forms: a LabelSelector, and the plain map that a Service has. */
export function picks({ field }: Selector, labels: ReadonlyMap<string, string>): boolean {
  const isPlainMap = !field.get('matchLabels').isSet && !field.get('matchExpressions').isSet;
  return isPlainMap ? labelsInclude(labels, field.stringMap()) : selectorMatches(field, labels);
}

function kindPickedBy({ key, kind }: NestedValue, owner: Manifest): string | undefined {
  return KIND_BY_KEY.get(key) ?? (holdsPod(owner) ? 'Pod' : KIND_BY_OWNER.get(kind));
}
