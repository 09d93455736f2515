import { resolve } from 'node:path';
import type { Explanation, ManifestSet } from '@keelson/engine';
import { type Command, Option } from 'commander';
import { action, EXIT, type ExitCode } from '../exit';
import { configOption, contextOption, examples, namespaceOption, once, targetOption } from '../options';

interface WhyFlags {
  readonly verb?: string;
  readonly resource?: string;
  readonly in?: string;
  readonly name?: string;
  readonly variant?: string;
  readonly context?: Readonly<Record<string, string>>;
  readonly config?: string;
  readonly usage?: string;
  readonly target?: string;
  readonly namespace?: string;
  readonly format: 'text' | 'json';
}

type Question = { readonly account: string } | { readonly verb: string; readonly resource: string };

export function addWhy(program: Command): void {
  program
    .command('why')
    .description("print an account's permissions and the declaration behind each, or list who may do something")
    .usage('[options] <account> [paths...]\n       keelson why [options] <verb> <resource> [paths...]')
    .argument('[words...]', 'the question, then files or folders (default: the configured apps)')
    .option('--verb <verb>', 'with --resource: ask who may, with any verb', once)
    .option('--resource <plural[.group][/sub]>', 'or a URL such as /metrics', once)
    .option('--in <namespace>', 'who may in this namespace (default: in any)', once)
    .option('--name <name>', 'who may on the object of this name (default: on any)', once)
    .option('--variant <name>', 'of the configured apps, only this variant', once)
    .addOption(contextOption())
    .addOption(configOption())
    .option('--usage <file>', 'the declarations for the paths (default: the usage.yaml among them)', once)
    .addOption(targetOption())
    .addOption(namespaceOption())
    .addOption(new Option('--format <name>', 'what to print').choices(['text', 'json']).default('text'))
    .addHelpText(
      'after',
      examples(
        'keelson why tuning/manager',
        'keelson why delete pods --in tuning',
        'keelson why get secrets deploy/ --usage usage.yaml --format json',
      ),
    )
    .action(action(runWhy));
}

async function runWhy(words: string[], flags: WhyFlags, command: Command): Promise<ExitCode> {
  const { harmlessJson, describeExplanation, KNOWN_VERBS } = await import('@keelson/engine');
  const { printLines } = await import('../print');
  const [question, paths] = parseWords(words, flags, KNOWN_VERBS, command);

  const refuse = (names: (keyof WhyFlags)[], reason: string): void => {
    const given = names.find((name) => flags[name] !== undefined);
    if (given) command.error(`error: --${given} ${reason}`);
  };
  if ('account' in question) refuse(['in', 'name'], 'narrows a verb and a resource, not an account');
  if (paths.length > 0) refuse(['variant', 'context', 'config'], 'is for the configured apps, not for paths');
  else refuse(['usage', 'target', 'namespace'], 'is for paths; each app states its own');

  const sets = await loadSets(paths, flags);
  const results = await answer(question, sets, flags);
  const notes = sets.flatMap((set) => set.notes.map((note) => `note: ${note}`));
  printLines(process.stderr, notes);
  if (flags.format === 'json') process.stdout.write(harmlessJson({ version: 1, results }));
  else {
    const nothing = 'account' in question ? `nothing is granted to ${question.account}` : 'no binding allows it';
    const lines = results.flatMap((result) => [
      `# ${result.source}`,
      ...(result.permissions.length === 0 ? [nothing] : []),
      ...describeExplanation(result),
    ]);
    printLines(process.stdout, lines);
  }
  return EXIT.passed;
}

function parseWords(
  words: string[],
  flags: WhyFlags,
  verbs: readonly string[],
  command: Command,
): [Question, string[]] {
  const { verb, resource } = flags;
  if (verb !== undefined && resource !== undefined) return [{ verb, resource }, words];
  if ((verb ?? resource) !== undefined) command.error('error: --verb and --resource go together');
  const [first, second] = words;
  if (first === undefined) command.error('error: give an account, or a verb and a resource');
  if (!verbs.includes(first)) return [{ account: first }, words.slice(1)];
  if (second === undefined)
    command.error(`error: give a resource after "${first}", or write an account as namespace/name`);
  return [{ verb: first, resource: second }, words.slice(2)];
}

async function loadSets(paths: string[], flags: WhyFlags): Promise<ManifestSet[]> {
  const engine = await import('@keelson/engine');
  const { parseTarget } = await import('@keelson/kube');
  const { keepingStdoutClean } = await import('../print');
  if (paths.length > 0) {
    const target = flags.target === undefined ? undefined : parseTarget(flags.target);
    return [engine.setOfPaths(paths, { target, namespace: flags.namespace, usage: flags.usage, findsUsage: true })];
  }
  return keepingStdoutClean(async () => {
    const project = await engine.loadConfig(flags.config);
    const renderings = await engine.renderApps(project, { variant: flags.variant, context: flags.context });
    return renderings.map((one) =>
      engine.setOfRendering(one, engine.shownPath(resolve(project.out, one.app, one.variant))),
    );
  });
}

async function answer(
  question: Question,
  sets: ManifestSet[],
  flags: WhyFlags,
): Promise<(Explanation & { source: string })[]> {
  const engine = await import('@keelson/engine');
  const indexed = sets.map((set) => ({ source: set.name, index: engine.indexOfSet(set) }));
  const indexes = indexed.map(({ index }) => index);
  if ('verb' in question) {
    const request = {
      ...engine.requestOf(question.verb, question.resource, indexes),
      namespace: flags.in,
      name: flags.name,
    };
    return indexed.map(({ source, index }) => ({ source, ...engine.explainRequest(index, request) }));
  }
  const results = indexed.flatMap(({ source, index }) =>
    engine
      .accountsNamed(question.account, engine.accountsOf(index))
      .map((account) => ({ source, ...engine.explainAccount(index, account) })),
  );
  if (results.length === 0) throw engine.unknownAccount(question.account, indexes.flatMap(engine.accountsOf));
  return results;
}
