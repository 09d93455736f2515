import type { Index, SyncUnit } from '@keelson/engine';
import type { Field, Manifest } from '@keelson/kube';

export const ARGO_PREFIX = 'argocd.argoproj.io/';

/** Each Application, and each ApplicationSet's template of one. Both have `metadata` and `spec`. */
export function applicationShapesOf(index: Index): Field[] {
  return [
    ...index.ofKind('Application.argoproj.io').map(({ root }) => root),
    ...index.ofKind('ApplicationSet.argoproj.io').map((set) => set.get('spec', 'template')),
  ];
}

export function hasApplicationOption(application: Manifest | undefined, option: string): boolean {
  return application?.get('spec', 'syncPolicy', 'syncOptions').strings().includes(option) ?? false;
}

/** Whether anything shows that Argo CD, rather than some other tool, applies these objects. */
export function isSyncedByArgo({ application, objects }: SyncUnit): boolean {
  const hasArgoAnnotation = (object: Manifest): boolean =>
    object
      .get('metadata', 'annotations')
      .entries()
      .some(([key]) => key.startsWith(ARGO_PREFIX));
  return application !== undefined || objects.some(hasArgoAnnotation);
}

/** Undefined for a cluster-scoped object. */
export function namespaceIn(unit: SyncUnit, object: Manifest): string | undefined {
  return object.namespace && (object.get('metadata', 'namespace').string || unit.namespace || object.namespace);
}

/** Hooks are run, but neither tracked nor compared. */
export function isHook(object: Manifest): boolean {
  const helm = object.annotation('helm.sh/hook');
  return object.annotation(`${ARGO_PREFIX}hook`).isSet || (helm.isSet && helm.string !== 'crd-install');
}

export function isSkipped(object: Manifest): boolean {
  return object.annotation(`${ARGO_PREFIX}hook`).string?.trim() === 'Skip';
}

export function isTemplated(text: string): boolean {
  return text.includes('{{');
}

/** The data of `argocd-cm`, if the input has it. */
export function argoSettingsOf(index: Index): ReadonlyMap<string, string> {
  const settings = index.ofKind('ConfigMap').find(({ name }) => name === 'argocd-cm');
  return settings?.get('data').stringMap() ?? new Map();
}

/** A reader of the keys of each Secret that registers a cluster or a repository with Argo CD. */
export function registrationsOf(index: Index, type: 'cluster' | 'repository'): ((key: string) => string)[] {
  return index
    .ofKind('Secret')
    .filter((secret) => secret.label(`${ARGO_PREFIX}secret-type`).string === type)
    .map(
      (secret) => (key) =>
        secret.get('stringData', key).string ?? Buffer.from(secret.get('data', key).string ?? '', 'base64').toString(),
    );
}
