import { type Field, isRecord, type Manifest } from '@keelson/kube';

/** One version of a kind, and the entry that names it. */
export interface NamedApi {
  readonly field: Field;
  /** `Widget in example.com/v1`. */
  readonly id: string;
  /** `Widget.example.com`. */
  readonly groupKind: string;
}

export function namedApi(field: Field, group = '', version = '', kind = ''): NamedApi {
  return { field, id: `${kind} in ${group && `${group}/`}${version}`, groupKind: `${kind}.${group}` };
}

function apiOf(entry: Field, group: string | undefined): NamedApi {
  return namedApi(entry, group, entry.get('version').string, entry.get('kind').string);
}

export function ownedCrds(csv: Manifest): NamedApi[] {
  const entries = csv.get('spec', 'customresourcedefinitions', 'owned').items();
  return entries.map((entry) => apiOf(entry, entry.get('name').string?.replace(/^[^.]*\./, '')));
}

export function ownedApiServices(csv: Manifest): NamedApi[] {
  const entries = csv.get('spec', 'apiservicedefinitions', 'owned').items();
  return entries.map((entry) => apiOf(entry, entry.get('group').string));
}

export function webhooksOf(csv: Manifest): Field[] {
  return csv.get('spec', 'webhookdefinitions').items();
}

export function deploymentsOf(csv: Manifest): Field[] {
  return csv.get('spec', 'install', 'spec', 'deployments').items();
}

export interface Examples {
  readonly annotation: Field;
  readonly objects: readonly Record<string, unknown>[];
  /** Why the annotation cannot be read. */
  readonly fault?: string;
}

/** `alm-examples` hides `olm.examples`. */
export function examplesOf(csv: Manifest): Examples {
  const [preferred, older] = [csv.annotation('alm-examples'), csv.annotation('olm.examples')];
  const annotation = preferred.isSet || !older.isSet ? preferred : older;
  let value: unknown;
  try {
    value = JSON.parse(annotation.string || '[]') ?? [];
  } catch (error) {
    return { annotation, objects: [], fault: (error as SyntaxError).message.replace(/\s+/g, ' ') };
  }
  if (!Array.isArray(value)) return { annotation, objects: [], fault: 'it is not a list' };
  const stray = value.findIndex((item) => !isRecord(item) || typeof item.kind !== 'string' || item.kind === '');
  return stray < 0
    ? { annotation, objects: value }
    : { annotation, objects: [], fault: `item ${stray + 1} has no kind` };
}
