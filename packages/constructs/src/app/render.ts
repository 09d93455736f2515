import { formatUsage } from '@keelson/access';
import { groupBy, type Rendering } from '@keelson/kube';
import { ApiObject } from 'cdk8s';
import { ServiceAccount } from '../access/service-account';
import { annotateForSync } from '../argo/annotate';
import { applicationAround } from '../argo/application';
import { catalogOf } from '../catalog';
import { Bundle } from '../olm/bundle';
import { Catalog } from '../olm/catalog';
import { findAll, isOperand } from '../operands';
import { fileOf, jsonOf, withoutClashes } from './files';
import type { Variant } from './variant';

/** Asks each object for its JSON once. `Chart.toJson` would revalidate the whole app for every chart. */
export function renderVariant(app: string, variant: Variant, { argoCd = true }: { argoCd?: boolean }): Rendering {
  const files = [...groupBy(findAll(variant, ApiObject), folderOf)].flatMap(([folder, objects]) => {
    const rendered = new Map(objects.map((object) => [object, jsonOf(object)]));
    if (argoCd && folder !== 'operands') annotateForSync(rendered, catalogOf(variant));
    return [...rendered].map(([object, json]) => fileOf(folder, json, object.node.path));
  });
  const packaged = [...findAll(variant, Bundle), ...findAll(variant, Catalog)].flatMap((part) => part.files());
  const accounts = findAll(variant, ServiceAccount).map((account) => account.usage);
  return {
    app,
    variant: variant.name,
    target: variant.target,
    files: withoutClashes([...files, ...packaged, { path: 'usage.yaml', content: formatUsage(accounts) }]),
    notes: variant.notes(),
  };
}

function folderOf(object: ApiObject): string {
  if (isOperand(object)) return 'operands';
  const application = applicationAround(object);
  return application === undefined ? 'manifests' : `manifests/${application.name}`;
}
