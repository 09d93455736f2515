import type { Manifest } from '@keelson/kube';

/** A hook is made anew by each sync, and never pruned. */
export function isHook(object: Manifest): boolean {
  const helm = object.annotation('helm.sh/hook');
  return object.annotation('argocd.argoproj.io/hook').isSet || (helm.isSet && helm.string !== 'crd-install');
}
