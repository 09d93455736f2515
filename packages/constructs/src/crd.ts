import {
  InputError,
  isRecord,
  type KubeObject,
  type Manifest,
  manifestOf,
  readTextFile,
  readYaml,
} from '@keelson/kube';
import { type ApiObject, JsonPatch } from 'cdk8s';
import type { IApiResource } from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { findFile } from './caller';
import { addToCatalog } from './catalog';
import { addObject } from './objects';

const CRD_API = 'apiextensions.k8s.io/v1';

export interface CrdProps {
  /** The whole CustomResourceDefinition, as plain data. */
  readonly definition: KubeObject;
}

/** A CustomResourceDefinition. Pass it to `use` in place of a resource name. */
export class Crd extends Construct implements IApiResource {
  /** Reads the one CRD in a file. A relative path starts at the calling module, or beside its `src` folder. */
  static fromFile(scope: Construct, path: string): Crd {
    const file = findFile(path, Crd.fromFile);
    const values = readYaml(readTextFile(file), file).flatMap(({ value }) => value ?? []);
    const [definition] = values;
    if (values.length !== 1 || !isRecord(definition)) {
      throw new InputError({ where: file, message: `it holds ${values.length} documents`, fix: 'keep one CRD a file' });
    }
    const { name } = requireCrd(definition as KubeObject, file);
    return new Crd(scope, name, { definition: definition as KubeObject });
  }

  /** `plural.group`. */
  readonly name: string;
  readonly apiGroup: string;
  /** The plural. */
  readonly resourceType: string;
  readonly kind: string;
  readonly namespaced: boolean;
  /** The versions that are served. */
  readonly versions: readonly string[];
  readonly apiObject: ApiObject;

  constructor(scope: Construct, id: string, { definition }: CrdProps) {
    super(scope, id);
    const crd = requireCrd(definition, this.node.path);
    this.name = crd.name;
    this.apiGroup = crd.get('spec', 'group').string ?? '';
    this.resourceType = crd.get('spec', 'names', 'plural').string ?? '';
    this.kind = crd.get('spec', 'names', 'kind').string ?? '';
    this.namespaced = crd.get('spec', 'scope').string !== 'Cluster';
    this.versions = crd
      .get('spec', 'versions')
      .items()
      .flatMap((version) => (version.get('served').boolean ? (version.get('name').string ?? []) : []));

    // The status is the server's to write; generators leave an empty one behind.
    const { apiVersion, kind, metadata, spec, status, ...body } = definition;
    const { namespace, ...identity } = metadata as { name: string; namespace?: string };
    this.apiObject = addObject(this, 'Resource', { apiVersion, kind, ...identity, body });
    // A patch is applied as it is, whereas cdk8s drops a schema's nulls and trips on a property named `constructor`.
    this.apiObject.addJsonPatch(JsonPatch.add('/spec', spec));

    addToCatalog(this, crd);
  }
}

function requireCrd(definition: KubeObject, where: string): Manifest {
  if (definition.apiVersion !== CRD_API || definition.kind !== 'CustomResourceDefinition') {
    const message = `it is ${definition.apiVersion} ${definition.kind}`;
    throw new InputError({ where, message, fix: `give an ${CRD_API} CustomResourceDefinition` });
  }
  const crd = manifestOf(definition);
  const missing = ['metadata.name', 'spec.group', 'spec.names.plural', 'spec.names.kind', 'spec.scope'].filter(
    (path) => !crd.get(...path.split('.')).string,
  );
  if (missing.length > 0)
    throw new InputError({ where, message: `the CRD lacks ${missing.join(', ')}`, fix: 'add it' });
  return crd;
}
