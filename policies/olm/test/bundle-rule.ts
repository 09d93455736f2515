import { type Rule, testRule } from '@keelson/engine';
import { exampleBundle } from '../src/example-bundle';

export function filesOf(text: string): Record<string, string> {
  const parts = text.split(/^(?:---\n)?# (?=\S+$)/m).slice(1);
  return Object.fromEntries(
    parts.map((part) => [part.slice(0, part.indexOf('\n')), part.slice(part.indexOf('\n') + 1)]),
  );
}

/** The files of a sound bundle, with `files` added or put in their place. */
export function bundle(files: Readonly<Record<string, string>> = {}): Record<string, string> {
  return { ...filesOf(exampleBundle()), ...files };
}

/** As `testRule`, for a rule whose example is several files. */
export function testBundleRule<Id extends string>(
  { example, ...rule }: Rule<Id>,
  exampleRaises: NoInfer<Id>,
  { valid, invalid }: Parameters<typeof testRule<NoInfer<Id>>>[1],
): void {
  testRule<Id>(rule, {
    valid: [{ name: 'its good example', yaml: filesOf(example?.good ?? '') }, ...valid],
    invalid: [
      { name: 'its bad example', yaml: filesOf(example?.bad ?? ''), expect: [{ message: exampleRaises }] },
      ...invalid,
    ],
  });
}
