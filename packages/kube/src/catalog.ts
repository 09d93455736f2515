import { type ApiResource, resourceOfCrd, type StoredResource } from './api-resource';
import { BuiltInSchemas, type JsonSchema } from './built-in-schemas';
import { readCatalogEntries, readCatalogFile } from './catalog-data';
import { ensure } from './collections';
import type { KubeObject, Manifest } from './manifest';
import { openShiftRbac } from './openshift-roles';
import { formatTarget, parseTarget, type Target } from './target';

export type { ApiResource, JsonSchema };
export * from './resource-name';

const catalogs = new Map<string, ApiCatalog>();
const schemas = new Map<number, BuiltInSchemas>();
const builtInObjects = new Map<string, readonly KubeObject[]>();

/** The newest Kubernetes in the catalog. */
export function defaultTarget(): Target {
  return parseTarget(`kubernetes@1.${Math.max(...readCatalogFile('resources').minors)}`);
}

/** What the API server of one Kubernetes version serves, as recorded from a real one. */
export class ApiCatalog {
  static for(target: Target): ApiCatalog {
    return ensure(catalogs, formatTarget(target), () => {
      const distance = (minor: number): number => Math.abs(minor - target.kubernetesMinor);
      const minor = readCatalogFile('resources').minors.reduce((a, b) => (distance(b) < distance(a) ? b : a));
      const resources = [...readCatalogEntries<StoredResource>('resources', minor).values()].map((stored) => ({
        ...stored,
        subresources: new Map(Object.entries(stored.subresources)),
      }));
      return new ApiCatalog(target, minor, resources);
    });
  }

  /** Says so when the catalog lacks the target's version and the nearest stands in. */
  readonly note?: string;
  private readonly byPlural: ReadonlyMap<string, ApiResource>;
  private readonly byKind: ReadonlyMap<string, ApiResource>;
  private readonly groups: ReadonlySet<string>;

  private constructor(
    readonly target: Target,
    /** The N of the Kubernetes 1.N whose data this is. */
    readonly kubernetesMinor: number,
    readonly resources: readonly ApiResource[],
  ) {
    this.byPlural = new Map(resources.map((resource) => [keyOf(resource.group, resource.plural), resource]));
    this.byKind = new Map(resources.map((resource) => [keyOf(resource.group, resource.kind), resource]));
    this.groups = new Set(resources.map(({ group }) => group));
    if (kubernetesMinor !== target.kubernetesMinor) {
      this.note = `the API catalog has no Kubernetes 1.${target.kubernetesMinor}, so ${formatTarget(target)} is judged by the nearest, 1.${kubernetesMinor}`;
    }
  }

  /** A catalog that also has what these CRDs define. Of two with one name the later wins; none replaces a built-in. */
  withCrds(crds: readonly Manifest[]): ApiCatalog {
    const merged = new Map(this.byPlural);
    for (const resource of crds.flatMap((crd) => resourceOfCrd(crd) ?? [])) {
      const clashes = [this.resource(resource.group, resource.plural), this.kind(resource.group, resource.kind)];
      if (clashes.every((known) => !known || known.crd)) merged.set(keyOf(resource.group, resource.plural), resource);
    }
    return new ApiCatalog(this.target, this.kubernetesMinor, [...merged.values()]);
  }

  resource(group: string, plural: string): ApiResource | undefined {
    return this.byPlural.get(keyOf(group, plural));
  }

  kind(group: string, kind: string): ApiResource | undefined {
    return this.byKind.get(keyOf(group, kind));
  }

  knowsGroup(group: string): boolean {
    return this.groups.has(group);
  }

  /** The roles and bindings of a new cluster, with aggregated ClusterRoles filled in. */
  get builtInObjects(): readonly KubeObject[] {
    return ensure(builtInObjects, formatTarget(this.target), () => [
      ...readCatalogEntries<KubeObject>('roles', this.kubernetesMinor).values(),
      ...(this.target.platform === 'openshift' ? openShiftRbac(this.target.kubernetesMinor - 13) : []),
    ]);
  }

  /** The schema of a built-in kind. That of a custom one is in its resource's `crd`. */
  schemaOf(apiVersion: string, kind: string): JsonSchema | undefined {
    return ensure(schemas, this.kubernetesMinor, () => new BuiltInSchemas(this.kubernetesMinor)).of(apiVersion, kind);
  }
}

function keyOf(group: string, name: string): string {
  return `${group}/${name}`;
}
