import { type Command, InvalidArgumentError, Option } from 'commander';
import { list, once } from './options';

const FAIL_ON = ['error', 'warning', 'unchecked'];

/** The flags that turn findings into a verdict. `readOnly` names the command's flags that promise to write nothing. */
export function addVerdictOptions(command: Command, readOnly: readonly string[] = []): void {
  command
    .option(
      '--fail-on <warning|unchecked>',
      'exit 1 for these too, or "error" for errors only; may be repeated',
      failOn,
    )
    .option('--baseline <file>', 'report only the findings that this file lacks', (file, earlier?: string | false) =>
      once(file, earlier || undefined),
    )
    .option('--no-baseline', 'set the configured baseline aside')
    .addOption(
      new Option('--write-baseline <file>', "record today's findings as the baseline")
        .argParser(once)
        .conflicts(['baseline', ...readOnly]),
    );
}

function failOn(value: string, earlier?: readonly string[]): string[] {
  const levels = list(value, earlier);
  if (levels.every((level) => FAIL_ON.includes(level))) return levels;
  throw new InvalidArgumentError(`Allowed choices are ${FAIL_ON.join(', ')}.`);
}
