// Published bundles and installs must be read whole, and raise no error but those that were reviewed.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { check, readInput } from '@keelson/engine';
import { groupBy, parseTarget } from '@keelson/kube';
import { builtInRules } from '@keelson/policy-all';
import { BROKEN_FILES, REVIEWED_ERRORS, REVIEWED_POLICIES } from './reviewed-errors';
import type { Suite } from './suite';

const BUNDLES = 173;
const INSTALLS = 3;
const TARGET = parseTarget('kubernetes@1.34');

export const published: Suite = async ({ data }) => {
  const inputs = [join(data('operators'), 'latest'), data('installs')].flatMap((folder) =>
    readdirSync(folder).map((name) => ({ name, path: join(folder, name) })),
  );
  const faults = inputs.map(({ name, path }) => faultsOf(name, path).map((fault) => `${name}: ${fault}`));
  return {
    total: BUNDLES + INSTALLS,
    passed: faults.filter((found) => found.length === 0).length,
    misses: faults.flat(),
  };
};

function faultsOf(name: string, path: string): string[] {
  const { problems, findings } = check(readInput([path]), { rules: builtInRules, target: TARGET });
  const broken = BROKEN_FILES[name];
  const unexpected = problems.filter(({ where }) => broken === undefined || !where?.includes(broken));
  const faults = unexpected.map(({ where, message }) => `${where}: ${message}`);
  if (broken !== undefined && unexpected.length === problems.length) faults.push(`${broken} is broken, yet was read`);

  const errors = findings.filter(
    ({ rule, severity }) => severity === 'error' && REVIEWED_POLICIES.some((policy) => rule.startsWith(policy)),
  );
  const found = groupBy(errors, ({ rule }) => rule);
  for (const rule of new Set([...found.keys(), ...REVIEWED_ERRORS.map((entry) => entry.rule)])) {
    const reviewed = REVIEWED_ERRORS.reduce(
      (sum, entry) => sum + (entry.rule === rule ? (entry.counts[name] ?? 0) : 0),
      0,
    );
    const raised = found.get(rule) ?? [];
    if (raised.length !== reviewed)
      faults.push(
        `${rule} raised ${raised.length} errors, and ${reviewed} are reviewed${raised[0] ? `; the first: ${raised[0].message}` : ''}`,
      );
  }
  return faults;
}
