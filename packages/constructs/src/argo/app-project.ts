import { InputError, sortedUnique } from '@keelson/kube';
import type { ApiObject } from 'cdk8s';
import { Construct, type IConstruct } from 'constructs';
import { addObject, enclosing, type JsonObject } from '../objects';
import { refuseUnknownProps } from '../problems';
import { ARGO_API, argoOf } from './argo-cd';
import type { Cluster, Synced } from './source';

export interface AppProjectProps {
  /** Default: the id. */
  readonly name?: string;
  /** Default: none. */
  readonly description?: string;
}

/** What one member of a project syncs, and where to. */
export interface Membership {
  readonly clusters: readonly Cluster[];
  readonly synced: () => Synced;
}

/** A project that allows exactly the repository, destinations and kinds of the Applications inside it. */
export class AppProject extends Construct {
  readonly name: string;
  readonly apiObject: ApiObject;
  /** @internal */
  readonly members: Membership[] = [];

  constructor(scope: Construct, id: string, props: AppProjectProps = {}) {
    super(scope, id);
    this.name = props.name ?? id;
    const { argoNamespace: namespace, repoUrl } = argoOf(this);
    const spec = (): JsonObject => ({ description: props.description, sourceRepos: [repoUrl], ...this.allowances() });
    this.apiObject = addObject(this, 'Resource', {
      apiVersion: ARGO_API,
      kind: 'AppProject',
      name: this.name,
      namespace,
      body: { spec },
    });
    refuseUnknownProps(this, props, ['name', 'description']);
  }

  private allowances(): JsonObject {
    const members = this.members.map(({ clusters, synced }) => ({ clusters, ...synced() }));
    const destinations = members.flatMap(({ clusters, namespaces }) =>
      clusters.flatMap((cluster) => namespaces.map((namespace) => ({ ...cluster, namespace }))),
    );
    const kinds = (isNamespaced: boolean): JsonObject[] =>
      distinct(
        members.flatMap(({ kinds }) =>
          kinds.flatMap(({ namespaced, ...kind }) => (namespaced === isNamespaced ? kind : [])),
        ),
      );
    // An absent namespace list would allow every kind, so an empty one is written out.
    return {
      destinations: distinct(destinations),
      clusterResourceWhitelist: kinds(false),
      namespaceResourceWhitelist: kinds(true),
    };
  }
}

function distinct(values: readonly object[]): JsonObject[] {
  return sortedUnique(values.map((value) => JSON.stringify(value))).map((text) => JSON.parse(text) as JsonObject);
}

export function projectOf(construct: IConstruct): AppProject {
  const project = enclosing(construct, AppProject);
  if (project) return project;
  throw new InputError({ where: construct.node.path, message: 'it has no project', fix: 'put it in an AppProject' });
}
