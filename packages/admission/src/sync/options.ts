import { type Field, type KubeObject, type Manifest, manifestOf } from '@keelson/kube';

const ANNOTATIONS_LIMIT = 262_144;
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** The distinct items of a comma-separated annotation. */
export function commaList(field: Field): string[] {
  return [...new Set((field.string ?? '').split(',').map((item) => item.trim()))].filter((item) => item !== '');
}

/** The options on the object itself, without those of its Application. */
export function syncOptionsOf(manifest: Manifest): string[] {
  return commaList(manifest.annotation('argocd.argoproj.io/sync-options'));
}

/** Client-side apply keeps a copy of the object in an annotation, and all annotations share one limit. */
export function isTooLargeForClientApply(object: KubeObject): boolean {
  const annotations = new Map(manifestOf(object).get('metadata', 'annotations').stringMap());
  // Go writes each of these characters as a six-byte escape.
  annotations.set(LAST_APPLIED, `${JSON.stringify(object).replace(/[<>&\u2028\u2029]/g, '\\u0000')}\n`);
  return [...annotations].reduce((sum, [key, value]) => sum + Buffer.byteLength(key + value), 0) > ANNOTATIONS_LIMIT;
}
