// A real API server with Argo CD's published CRDs takes every Argo CD object of every snapshot.
import { foldersIn, SNAPSHOTS } from './openshift-snapshots';
import { objectsUnder, refusals } from './real-server';
import type { Suite } from './suite';

const KINDS = ['AppProject', 'Application', 'ApplicationSet'];

export const argoObjects: Suite = async ({ server }) => {
  const objects = objectsUnder(foldersIn(SNAPSHOTS, '*/*/manifests')).filter(({ object }) =>
    KINDS.includes(object.kind),
  );
  const absent = KINDS.filter((kind) => !objects.some(({ object }) => object.kind === kind));
  const refused = await refusals(await server(), objects);
  return {
    total: objects.length,
    passed: objects.length - refused.length,
    misses: [...absent.map((kind) => `no snapshot holds an ${kind}`), ...refused],
  };
};
