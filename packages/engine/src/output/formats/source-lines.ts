import { ensure, mayHoldSecret } from '@keelson/kube';
import type { Finding } from '../../report';
import type { FormatOptions } from './formatter';

/** Looks up the line of a finding, unless it might show what a Secret holds. */
export function sourceLines(textOf: FormatOptions['textOf']): (finding: Finding) => string | undefined {
  const files = new Map<string, readonly (string | undefined)[]>();
  return ({ file, line, object }) => {
    if (object?.kind.toLowerCase() === 'secret') return undefined;
    return ensure(files, file, () => printableLines(textOf(file) ?? ''))[line - 1];
  };
}

/** In a List or a Template, a Secret can share a line or an anchor with another object, so its whole document goes. */
function printableLines(text: string): (string | undefined)[] {
  if (text === '') return [];
  return text.split(/\n(?=---\s)/).flatMap((document) => {
    const lines = document.split('\n');
    const holdsSecret = mayHoldSecret(document);
    return lines.map((line) => (holdsSecret ? undefined : line.replace(/\r$/, '')));
  });
}
