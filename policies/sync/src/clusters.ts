import type { Index } from '@keelson/engine';
import { registrationsOf } from './argo-objects';

/** A destination gives one of the two, and Argo CD looks up the other. Undefined where the input does not tell. */
export interface Cluster {
  readonly server?: string;
  readonly name?: string;
}

const LOCAL = { server: 'https://kubernetes.default.svc', name: 'in-cluster' };

export function resolveCluster(index: Index, { server, name }: Cluster): Cluster {
  const { byServer, byName } = index.memo(knownClusters);
  if (server) return byServer.get(server.replace(/\/+$/, '')) ?? { server: server.replace(/\/+$/, '') };
  return name ? (byName.get(name) ?? { name }) : {};
}

function knownClusters(index: Index): Record<'byServer' | 'byName', ReadonlyMap<string, Cluster>> {
  const registered = registrationsOf(index, 'cluster').map((read) => ({ server: read('server'), name: read('name') }));
  const clusters = [LOCAL, ...registered.filter(({ server, name }) => server && name)];
  return {
    byServer: new Map(clusters.map((cluster) => [cluster.server, cluster])),
    byName: new Map(clusters.map((cluster) => [cluster.name, cluster])),
  };
}
