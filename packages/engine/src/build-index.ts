import { ApiCatalog, defaultTarget, isCsv, Manifest, manifestOf, type Target, targetOfVariant } from '@keelson/kube';
import type { Input, InputDocument } from './input';
import { Index, type Settings } from './object-index';
import { isInBundle, type Unit, unitsOf } from './units';

export interface IndexOptions extends Partial<Settings> {
  /** For objects that name none. Default: `default`. */
  readonly namespace?: string;
  /** CRDs that are installed apart from the input. They are not checked themselves. */
  readonly crds?: readonly InputDocument[];
  /** Laid over those of the target, whichever that is. */
  readonly selinuxLabels?: Target['selinuxLabels'];
}

/** An index for each part of the input that is installed on its own. */
export function buildIndexes(input: Input, options: IndexOptions = {}): Index[] {
  const units = unitsOf(input);
  const hasPlainInstall = units.some((unit) => !unit.bundle && unit.documents.length > 0);
  return units.map((unit) => {
    const target = options.target ?? (unit.variant === undefined ? undefined : targetOfVariant(unit.variant));
    // A usage file names namespaces, so it speaks of the plain install when there is one.
    const isDescribed = unit.bundle ? !hasPlainInstall : unit.documents.length > 0;
    return indexOfUnit(unit, { ...options, target, usage: isDescribed ? options.usage : undefined });
  });
}

/** One index of all the documents. */
export function buildIndex(documents: readonly InputDocument[], options: IndexOptions = {}): Index {
  return indexOfUnit({ documents: [...documents], files: [] }, options);
}

function indexOfUnit({ documents, files, bundle }: Unit, options: IndexOptions): Index {
  const { target: release = defaultTarget(), mode = 'check', namespace = 'default', selinuxLabels } = options;
  const target = selinuxLabels
    ? { ...release, selinuxLabels: { ...release.selinuxLabels, ...selinuxLabels } }
    : release;
  const crds = [...(options.crds ?? []), ...documents]
    .filter(({ object }) => object.kind === 'CustomResourceDefinition')
    .map(({ object, source }) => new Manifest(object, source, undefined));
  const catalog = ApiCatalog.for(target).withCrds(crds);
  const installedIn = bundle && installNamespace(documents, options);
  const duplicateKeys = new Map<Manifest, InputDocument['duplicateKeys']>();
  const manifests = documents.map((document) => {
    const { object, source } = document;
    const written = manifestOf(object);
    const isNamespaced = catalog.namingOf(written.group, written.kind)?.namespaced ?? true;
    const landsIn = (bundle && isInBundle(bundle, source.file) && installedIn) || written.namespace || namespace;
    const manifest = new Manifest(object, source, isNamespaced ? landsIn : undefined);
    if (document.duplicateKeys.length > 0) duplicateKeys.set(manifest, document.duplicateKeys);
    return manifest;
  });
  return new Index(manifests, catalog, { ...options, target, mode }, { files, bundle, duplicateKeys });
}

/** OLM moves every namespaced object of a bundle to the namespace that it is installed in. */
function installNamespace(documents: readonly InputDocument[], { namespace, usage }: IndexOptions): string {
  const written = documents.find(({ object }) => isCsv(object));
  const csv = written && manifestOf(written.object);
  const suggested = csv?.annotation('operatorframework.io/suggested-namespace').string;
  return namespace ?? usage?.accounts[0]?.namespace ?? (suggested || csv?.namespace || 'placeholder');
}
