import { isRecord, splitApiVersion } from '@keelson/kube';

const DATA_FILE = /\.(ya?ml|json)$/i;
const TOOL_FILE =
  /(^|[\\/])((Chart|kustomization|usage|values([-._][^\\/]*)?)\.ya?ml|package(-lock)?\.json|\.github[\\/]workflows[\\/][^\\/]+)$/;
/** These look like objects, but configure a tool and never reach a cluster. */
const TOOL_GROUPS = new Set([
  'config.kubernetes.io',
  'kind.x-k8s.io',
  'kustomize.config.k8s.io',
  'scorecard.operatorframework.io',
  'skaffold',
]);
const OBJECT_KEY = /\b(apiVersion|kind|metadata)["']?[ \t]*:/;
const CATALOG_SCHEMAS: readonly unknown[] = ['olm.package', 'olm.channel', 'olm.bundle', 'olm.deprecations'];
const CATALOG_KEY = /\bschema["']?[ \t]*:[ \t]*["']?olm\.(package|channel|bundle|deprecations)\b/;
const HELM_CALL = /\{\{-?\s*(include|template|toYaml|tpl)\b/;

/** The extensions that kubectl reads in a folder. */
export function isDataFile(path: string): boolean {
  return DATA_FILE.test(path);
}

/** Whether a text that does not parse was meant to hold objects. */
export function mayBeManifestText(path: string, text: string): boolean {
  if (TOOL_FILE.test(path)) return /^metadata:/m.test(text) && /^kind:/m.test(text) && !text.includes('kustomize.');
  return OBJECT_KEY.test(text) || HELM_CALL.test(text) || CATALOG_KEY.test(text);
}

/** Two of an object's keys are enough, so that one which lacks or misspells the third is reported, not skipped. */
export function isMeantAsObject(value: unknown): boolean {
  if (Array.isArray(value)) return value.some((item) => isRecord(item) && isMeantAsObject(item));
  if (!isRecord(value) || isToolConfig(value)) return false;
  const has = (key: string): boolean => Object.hasOwn(value, key);
  return has('apiVersion') ? has('kind') || has('metadata') : has('kind') && (has('metadata') || has('items'));
}

/** Whether documents are part of an OLM file-based catalog, rather than a template whose bundles are bare images. */
export function isCatalog(values: readonly unknown[]): boolean {
  const blobs = values.filter(isRecord).filter(({ schema }) => CATALOG_SCHEMAS.includes(schema));
  const bundles = blobs.filter(({ schema }) => schema === 'olm.bundle');
  const isTemplate = bundles.length > 0 && bundles.every((blob) => blob.image && Object.keys(blob).length === 2);
  return blobs.length > 0 && !isTemplate;
}

export function isToolConfig({ apiVersion, kind }: Record<string, unknown>): boolean {
  if (typeof apiVersion !== 'string') return kind === 'Kustomization';
  return TOOL_GROUPS.has(splitApiVersion(apiVersion).group) || (apiVersion === 'v1' && kind === 'Config');
}
