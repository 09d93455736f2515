import type { GateFlags } from '@keelson/engine';
import type { Command } from 'commander';
import { version } from '../../../../package.json';
import { action, type ExitCode } from '../exit';
import { addInputOptions, addVerdictOptions } from '../gate-options';
import { examples, once } from '../options';

interface CheckFlags extends GateFlags {
  readonly format?: string;
}

export function addCheck(program: Command): void {
  const command = program
    .command('check')
    .description('run the policies on any Kubernetes YAML or JSON')
    .argument('<paths...>', 'files and folders, or - for standard input');
  addInputOptions(command)
    .option('--format <name>', 'text (default), full (text with no repeats folded), json, sarif, junit or github', once)
    .addHelpText(
      'after',
      examples(
        'keelson check deploy/ --usage usage.yaml --target openshift@4.18',
        'helm template ./chart | keelson check - --namespace tuning --format json',
      ),
    )
    .action(action(runCheck));
  addVerdictOptions(command);
}

async function runCheck(paths: string[], flags: CheckFlags): Promise<ExitCode> {
  const engine = await import('@keelson/engine');
  const { builtInRules } = await import('@keelson/policy-all');
  const { exitCodeOf } = await import('../verdict');
  const { hasColour, keepingStdoutClean, printProblems } = await import('../print');

  const format = engine.formatterNamed(flags.format ?? 'text');
  const { gate, set, report } = await keepingStdoutClean(() => engine.checkPaths(builtInRules, paths, flags));
  const run = { rules: engine.listedRules(gate), failOn: gate.failOn, version };
  process.stdout.write(format(report, { ...run, colour: hasColour(process.stdout), textOf: set.textOf }));
  printProblems(report.problems);
  return exitCodeOf(gate, [report]);
}
