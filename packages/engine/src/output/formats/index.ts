import { didYouMean, InputError } from '@keelson/kube';
import type { Formatter } from './formatter';
import { formatGithub } from './github';
import { formatJson } from './json';
import { formatJunit } from './junit';
import { formatSarif } from './sarif';
import { formatFullText, formatText } from './text';

export type { FormatOptions, Formatter } from './formatter';

/** The values of `--format`. */
export const FORMATTERS = {
  text: formatText,
  full: formatFullText,
  json: formatJson,
  sarif: formatSarif,
  junit: formatJunit,
  github: formatGithub,
} satisfies Record<string, Formatter>;

export function formatterNamed(name: string): Formatter {
  return chooseFormat<Formatter>(FORMATTERS, name);
}

export function chooseFormat<T>(formats: Readonly<Record<string, T>>, name: string): T {
  if (Object.hasOwn(formats, name)) return formats[name] as T;
  const names = Object.keys(formats);
  throw new InputError({
    where: '--format',
    message: `unknown format "${name}"${didYouMean(name, names)}`,
    fix: `choose from ${names.join(', ')}`,
  });
}
