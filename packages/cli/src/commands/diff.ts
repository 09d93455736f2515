import type { GateFlags } from '@keelson/engine';
import type { Command } from 'commander';
import { version } from '../../../../package.json';
import { action, type ExitCode } from '../exit';
import { addInputOptions, addVerdictOptions } from '../gate-options';
import { examples, nonEmpty, once } from '../options';

export function addDiff(program: Command): void {
  const command = program
    .command('diff')
    .description('show what an upgrade changes, and what it breaks')
    .argument('<old>', 'a file, a folder, or a git revision at which to read <new>', nonEmpty)
    .argument('<new>', 'a file or a folder; one of the two may be - for standard input', nonEmpty);
  addInputOptions(command)
    .option('--format <name>', 'text (default), full, markdown, json, sarif, junit or github', once)
    .addHelpText(
      'after',
      examples('keelson diff origin/main snapshots --format markdown', 'keelson diff v1/bundle v2/bundle'),
    )
    .action(action(runDiff));
  addVerdictOptions(command);
}

async function runDiff(
  oldPath: string,
  newPath: string,
  flags: GateFlags & { readonly format?: string },
): Promise<ExitCode> {
  const engine = await import('@keelson/engine');
  const { builtInRules } = await import('@keelson/policy-all');
  const { exitCodeOf } = await import('../verdict');
  const { hasColour, keepingStdoutClean, printProblems } = await import('../print');

  const format = engine.diffFormatterNamed(flags.format ?? 'text');
  const { gate, report, textOf } = await keepingStdoutClean(() =>
    engine.diffPaths(builtInRules, oldPath, newPath, flags),
  );
  const run = { rules: engine.listedRules(gate), failOn: gate.failOn, version };
  process.stdout.write(format(report, { ...run, colour: hasColour(process.stdout), textOf }));
  printProblems(report.problems);
  return exitCodeOf(gate, [report]);
}
