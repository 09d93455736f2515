// A real API server with the published CRDs takes every object of every OpenShift snapshot.
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { objectsUnder, refusals } from './real-server';
import type { Suite } from './suite';

export const SNAPSHOTS = join(__dirname, '../../snapshots');

export const foldersIn = (cwd: string, pattern: string): string[] =>
  globSync(pattern, { cwd, onlyDirectories: true, expandDirectories: false, absolute: true }).sort();

export const openShiftSnapshots: Suite = async ({ server }) => {
  const variants = foldersIn(SNAPSHOTS, '*/openshift-*');
  const misses: string[] = [];
  let [total, passed] = [0, 0];
  for (const variant of variants) {
    const objects = objectsUnder(foldersIn(variant, '{manifests,operands}'));
    if (objects.length === 0) misses.push(`${variant}: it holds no objects`);
    const refused = await refusals(await server(), objects);
    misses.push(...refused);
    total += objects.length;
    passed += objects.length - refused.length;
  }
  return { total, passed, misses, note: `${variants.length} variants; the server has no SCC admission` };
};
