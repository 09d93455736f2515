import { type Index, syncUnitsOf } from '@keelson/engine';
import type { Manifest } from '@keelson/kube';

/** A hook is made anew by each sync, and never pruned. */
export function isHook(object: Manifest): boolean {
  const helm = object.annotation('helm.sh/hook');
  return object.annotation('argocd.argoproj.io/hook').isSet || (helm.isSet && helm.string !== 'crd-install');
}

/** Each object that is synced, with its Application if the input has it. Call it through `index.memo`. */
export function applicationsByObject(index: Index): Map<Manifest, Manifest | undefined> {
  return new Map(
    syncUnitsOf(index).flatMap(({ application, objects }) => objects.map((object) => [object, application] as const)),
  );
}
