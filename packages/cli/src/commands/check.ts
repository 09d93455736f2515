import type { Report } from '@keelson/engine';
import { type Command, InvalidArgumentError } from 'commander';
import { action, EXIT, type ExitCode } from '../exit';
import { configOption, examples, list, namespaceOption, once, targetOption } from '../options';

interface CheckFlags {
  readonly target?: string;
  readonly usage?: string;
  readonly namespace?: string;
  readonly only?: readonly string[];
  readonly podSecurity?: string;
  readonly config?: string;
  readonly failOn?: readonly string[];
  readonly format?: string;
}

export function addCheck(program: Command): void {
  program
    .command('check')
    .description('run the policies on any Kubernetes YAML or JSON')
    .argument('<paths...>', 'files and folders, or - for standard input')
    .addOption(targetOption())
    .option('--usage <file>', 'what each account does, to hold against its roles', once)
    .addOption(namespaceOption())
    .option('--only <prefix>', 'run only the rules whose ids start so; may be repeated', list)
    .option('--pod-security <level[:v1.N]>', 'privileged, baseline or restricted; overrides namespace labels', once)
    .addOption(configOption())
    .option('--fail-on <warning|unchecked>', 'exit 1 for these too; may be repeated', failOn)
    .option('--format <name>', 'text (default) or json', once)
    .addHelpText(
      'after',
      examples(
        'keelson check deploy/ --usage usage.yaml --target openshift@4.18',
        'helm template ./chart | keelson check - --namespace tuning --format json',
      ),
    )
    .action(action(runCheck));
}

function failOn(value: string, earlier?: readonly string[]): string[] {
  const levels = list(value, earlier);
  if (levels.every((level) => level === 'warning' || level === 'unchecked')) return levels;
  throw new InvalidArgumentError('Allowed choices are warning, unchecked.');
}

async function runCheck(paths: string[], flags: CheckFlags): Promise<ExitCode> {
  const { parsePodSecurity } = await import('@keelson/admission');
  const engine = await import('@keelson/engine');
  const { parseTarget } = await import('@keelson/kube');
  const { builtInRules } = await import('@keelson/policy-all');
  const { hasColour, keepingStdoutClean, printProblems } = await import('../print');

  const format = engine.formatterNamed(flags.format ?? 'text');
  const rules = engine.selectRules(builtInRules, flags.only);
  const target = flags.target === undefined ? undefined : parseTarget(flags.target);
  const podSecurity = flags.podSecurity === undefined ? undefined : parsePodSecurity(flags.podSecurity);
  // No setting bears on a check, so only a file that was asked for is worth the time that loading takes.
  if (flags.config !== undefined) await keepingStdoutClean(() => engine.loadConfig(flags.config));

  const set = engine.setOfPaths(paths, { target, podSecurity, namespace: flags.namespace, usage: flags.usage });
  const report = engine.checkSet(set, rules);
  process.stdout.write(format(report, { colour: hasColour(process.stdout), textOf: set.textOf }));
  printProblems(report.problems);
  return exitCodeOf(report, flags);
}

function exitCodeOf({ problems, summary }: Report, { failOn = [] }: CheckFlags): ExitCode {
  if (problems.length > 0) return EXIT.failed;
  const fails =
    summary.errors > 0 ||
    (failOn.includes('warning') && summary.warnings > 0) ||
    (failOn.includes('unchecked') && summary.unchecked > 0);
  return fails ? EXIT.found : EXIT.passed;
}
