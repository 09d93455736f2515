import { ApiCatalog, defaultTarget, Manifest, manifestOf } from '@keelson/kube';
import type { InputDocument } from './input';
import { Index, type Settings } from './object-index';

export interface IndexOptions extends Partial<Settings> {
  /** For objects that name none. Default: `default`. */
  readonly namespace?: string;
}

export function buildIndex(documents: readonly InputDocument[], options: IndexOptions = {}): Index {
  const { target = defaultTarget(), mode = 'check', namespace = 'default' } = options;
  const crds = documents
    .filter(({ object }) => object.kind === 'CustomResourceDefinition')
    .map(({ object, source }) => new Manifest(object, source, undefined));
  const catalog = ApiCatalog.for(target).withCrds(crds);
  const manifests = documents.map(({ object, source }) => {
    const written = manifestOf(object);
    const isNamespaced = catalog.kind(written.group, written.kind)?.namespaced ?? true;
    return new Manifest(object, source, isNamespaced ? written.namespace || namespace : undefined);
  });
  return new Index(manifests, catalog, { ...options, target, mode });
}
