import { ok, strictEqual } from 'node:assert';
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import type { Report } from '@keelson/engine';
import { OBJECTS_PER_INSTALL, writeInstalls } from './installs';
import { type Benchmark, type Contender, KEELSON, measure, runOnce } from './measure';

const LARGE = 2500;
const SMALL = 250;

/** `keelson check` with every policy, against conftest with three rules. */
export const check: Benchmark = {
  name: 'check',
  run(scratch) {
    if (spawnSync('conftest', ['--version']).error) {
      throw new Error('cannot run conftest; install it and put it on PATH, or name the other benchmarks');
    }
    const folder = writeInstalls(scratch, LARGE);
    const [small, large] = [checking(scratch, SMALL), checking(scratch, LARGE, folder)];
    assertJudgedInFull(scratch, large);
    const conftest = {
      name: `conftest, three rules, ${LARGE * OBJECTS_PER_INSTALL} objects`,
      command: ['conftest', 'test', '--policy', join(__dirname, 'three-rules.rego'), folder],
      cwd: scratch,
      runs: 3,
    };
    const measurements = measure(scratch, [small, large, conftest]);
    const [few, many, baseline] = measurements;
    return {
      measurements,
      goals: [
        { name: "share of conftest's time", value: many.seconds / baseline.seconds, limit: 1 / 6 },
        { name: 'peak memory in MB', value: many.peakMegabytes, limit: 500 },
        { name: 'cost of ten times the objects', value: many.seconds / few.seconds, limit: 12 },
      ],
    };
  },
};

/** `keelson check` on one small file, against a Node that does nothing. */
export const start: Benchmark = {
  name: 'start',
  run(scratch) {
    const runs = 21;
    const keelson = { ...checking(scratch, 1), runs };
    runOnce(scratch, keelson);
    const measurements = measure(scratch, [
      keelson,
      { name: 'node -e 0', command: [process.execPath, '-e', '0'], runs },
    ]);
    const [one, bare] = measurements;
    return { measurements, goals: [{ name: "times bare Node's time", value: one.seconds / bare.seconds, limit: 6 }] };
  },
};

/** Runs in the scratch folder, where there is no configuration. */
function checking(scratch: string, count: number, folder = writeInstalls(scratch, count)): Contender {
  return {
    name: `keelson check, ${count * OBJECTS_PER_INSTALL} objects`,
    command: [...KEELSON, 'check', folder],
    cwd: scratch,
  };
}

/** A run that passed objects over would look fast. */
function assertJudgedInFull(cwd: string, { command: [program = '', ...args] }: Contender): void {
  const output = execFileSync(program, [...args, '--format', 'json'], { cwd, encoding: 'utf8', maxBuffer: Infinity });
  const { summary } = JSON.parse(output) as Report;
  strictEqual(summary.objects, LARGE * OBJECTS_PER_INSTALL);
  strictEqual(summary.unchecked, 0);
  ok(summary.warnings >= LARGE / 4 + LARGE / 5, `expected more than ${summary.warnings} warnings`);
}
