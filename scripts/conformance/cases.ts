// Broken and fixed inputs, each with the rule that it must raise, tried on the built CLI.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Finding } from '@keelson/engine';
import { builtInRules } from '@keelson/policy-all';
import { globSync } from 'tinyglobby';
import type { Suite } from './suite';

const CASES = 19;
const ROOT = join(__dirname, '../..');

interface Case {
  readonly name: string;
  /** A rule's id, or a prefix that ends in a slash. */
  readonly rule: string;
  /** Commands that must raise it, and exit 1 if `fails` is set. */
  readonly reports: readonly string[];
  readonly fails: boolean;
  /** Commands that must exit 0 without it. */
  readonly clean: readonly string[];
}

export const cases: Suite = async ({ shared }) => {
  execFileSync('npm', ['run', '--silent', 'bundle'], { cwd: ROOT });
  const folder = join(shared, 'cases');
  const all = globSync('*/case.json', { cwd: folder })
    .sort()
    .map((file): Case => ({ ...JSON.parse(readFileSync(join(folder, file), 'utf8')), name: dirname(file) }));
  const policies = new Set(builtInRules.map(({ id }) => id.split('/')[0]));
  const waiting = all.filter(({ rule }) => !policies.has(rule.split('/')[0]));
  const applicable = all.filter((one) => !waiting.includes(one));
  const faults = applicable.map((one) => faultsOf(one, join(folder, one.name)));
  return {
    total: Math.max(CASES, all.length) - waiting.length,
    passed: faults.filter((found) => found.length === 0).length,
    misses: faults.flat(),
    note:
      waiting.length > 0
        ? `${waiting.length} not yet applicable: ${waiting.map(({ name }) => name).join(', ')}`
        : undefined,
  };
};

function faultsOf(testCase: Case, cwd: string): string[] {
  return (['reports', 'clean'] as const).flatMap((kind) =>
    testCase[kind].flatMap((command) => {
      const fault = faultOf(testCase, kind, command, cwd);
      return fault === undefined ? [] : `${testCase.name}: keelson ${command}: ${fault}`;
    }),
  );
}

function faultOf({ rule, fails }: Case, kind: 'reports' | 'clean', command: string, cwd: string): string | undefined {
  const args = [join(ROOT, 'bin/keelson.js'), ...command.split(' '), '--format', 'json'];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
  if (status !== 0 && status !== 1) return `exit ${status}: ${stderr.split('\n')[0]}`;
  const { findings } = JSON.parse(stdout) as { findings: Finding[] };
  const hits = findings.filter((finding) => finding.rule.startsWith(rule));
  if (kind === 'clean') {
    return status === 0 && hits.length === 0
      ? undefined
      : `exit ${status}, raised ${findings.map((one) => one.rule).join(', ')}`;
  }
  if (!hits.some(({ file, line }) => file && line)) return `no ${rule} with a file and a line`;
  return fails && status !== 1 ? `exit ${status}` : undefined;
}
