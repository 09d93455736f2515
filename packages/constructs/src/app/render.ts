import { formatUsage } from '@keelson/access';
import { type ApiCatalog, compareText, type KubeObject, type Rendering, splitApiVersion } from '@keelson/kube';
import { ApiObject } from 'cdk8s';
import { ServiceAccount } from '../access/service-account';
import { catalogOf } from '../catalog';
import { childOf } from '../objects';
import { findAll, isOperand } from '../operands';
import { fileOf, withoutClashes } from './files';
import type { Variant } from './variant';

/** Asks each object for its JSON once. `Chart.toJson` would revalidate the whole app for every chart. */
export function renderVariant(app: string, variant: Variant): Rendering {
  const catalog = catalogOf(variant);
  const files = findAll(variant, ApiObject).map((object) =>
    fileOf(isOperand(object) ? 'operands' : 'manifests', jsonOf(object, catalog), object.node.path),
  );
  const accounts = findAll(variant, ServiceAccount)
    .map((account) => account.usage)
    .sort((a, b) => compareText(`${a.namespace}/${a.name}`, `${b.namespace}/${b.name}`));
  return {
    app,
    variant: variant.name,
    target: variant.target,
    files: withoutClashes([...files, { path: 'usage.yaml', content: formatUsage(accounts) }]),
    notes: variant.notes(),
  };
}

function jsonOf(object: ApiObject, catalog: ApiCatalog): KubeObject {
  const json = object.toJson();
  // A chart stamps its namespace on everything in it.
  if (catalog.namingOf(splitApiVersion(object.apiVersion).group, object.kind)?.namespaced === false) {
    delete childOf(json, 'metadata').namespace;
  }
  return json;
}
