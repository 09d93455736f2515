import { ApiCatalog, ensure, type Manifest } from '@keelson/kube';
import type { IConstruct } from 'constructs';
import { targetOf } from './app/variant';
import { changed } from './changes';

const catalogsByRoot = new WeakMap<IConstruct, { crds: Manifest[]; byBase: Map<ApiCatalog, ApiCatalog> }>();

/** What the construct's target serves, with every CRD declared in its app. */
export function catalogOf(construct: IConstruct): ApiCatalog {
  const base = ApiCatalog.for(targetOf(construct));
  const { crds, byBase } = crdsOf(construct);
  return ensure(byBase, base, () => base.withCrds(crds));
}

function crdsOf(construct: IConstruct): { crds: Manifest[]; byBase: Map<ApiCatalog, ApiCatalog> } {
  return ensure(catalogsByRoot, construct.node.root, () => ({ crds: [], byBase: new Map() }));
}

export function addToCatalog(construct: IConstruct, crd: Manifest): void {
  const { crds, byBase } = crdsOf(construct);
  crds.push(crd);
  byBase.clear();
  changed(construct);
}
