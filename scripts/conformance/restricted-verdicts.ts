// What kube-apiserver said of each Deployment in the newest bundle of each published operator.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildIndex } from '@keelson/engine';
import { groupBy } from '@keelson/kube';
import { globSync } from 'tinyglobby';
import { podSecurityErrors, readFiles } from './pod-security-errors';
import type { Suite } from './suite';

const VERDICTS = 204;

export const restrictedVerdicts: Suite = async ({ data }) => {
  const folder = data('operators');
  const lines = readFileSync(join(folder, 'restricted.tsv'), 'utf8').trim().split('\n');
  const rows = lines.map((line) => line.split('\t'));
  const misses = [...groupBy(rows, ([operator = '']) => operator)].flatMap(([operator, recorded]) => {
    const verdicts = verdictsOn(join(folder, 'latest', operator, 'manifests'));
    return recorded.flatMap(([, deployment = '', verdict]) => {
      const found = verdicts.get(deployment) ?? 'no such Deployment';
      return found === verdict ? [] : `${operator} ${deployment}: expected ${verdict}, found ${found}`;
    });
  });
  return { total: VERDICTS, passed: rows.length - misses.length, misses };
};

function verdictsOn(manifests: string): Map<string, 'pass' | 'fail'> {
  const input = readFiles(globSync('*clusterserviceversion*', { cwd: manifests, absolute: true }));
  const refused = new Set(podSecurityErrors(input, 'restricted').map(({ workload }) => workload));
  const names = buildIndex(input.documents).pods.map(({ workload }) => workload.name);
  return new Map(names.map((name) => [name, refused.has(name) ? 'fail' : 'pass']));
}
