import { type Field, groupBy, type Manifest, podOf, referencesOf } from '@keelson/kube';

/** The pods of `waiter` cannot start until `on` exists. */
export interface Wait {
  readonly waiter: Manifest;
  readonly on: Manifest;
  readonly field: Field;
}

/** What the pods among `manifests` need from the others. A Certificate stands for the Secret that it makes. */
export function waitsOf(manifests: readonly Manifest[]): Wait[] {
  const providers = groupBy(manifests, (manifest) =>
    manifest.groupKind === 'Certificate.cert-manager.io'
      ? `Secret/${manifest.namespace}/${manifest.get('spec', 'secretName').string}`
      : `${manifest.groupKind}/${manifest.namespace ?? ''}/${manifest.name}`,
  );
  return manifests.flatMap((waiter) => {
    const pod = podOf(waiter);
    if (pod === undefined) return [];
    return referencesOf(pod).flatMap(({ groupKind, name, optional, key, field }) => {
      const isDefaultAccount = groupKind === 'ServiceAccount' && name === 'default';
      if (optional || key !== undefined || isDefaultAccount || field.path.includes('imagePullSecrets')) return [];
      const found = providers.get(`${groupKind}/${pod.namespace}/${name}`) ?? providers.get(`${groupKind}//${name}`);
      return (found ?? []).map((on) => ({ waiter, on, field }));
    });
  });
}
