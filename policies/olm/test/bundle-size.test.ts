import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { check, readInput, testRule } from '@keelson/engine';
import { CSV_FILE } from '../src/example-bundle';
import { exampleCsv } from '../src/example-csv';
import { bundleSize } from '../src/rules/bundle-size';
import { bundle, filesOf } from './bundle-rule';

const noise = (bytes: number): string => createHash('shake256', { outputLength: bytes }).digest('base64');

const described = (description: string) => bundle({ [CSV_FILE]: exampleCsv({ description }) });
/** The example only names its large content. */
const filledIn = (example = '') =>
  filesOf(example.replace(/<.* of (\d+) ([kM])B>/, (_, count, unit) => noise(count * (unit === 'k' ? 1e3 : 1e6))));

test.each([
  ['its bad example', filledIn(bundleSize.example?.bad), ['error']],
  ['its good example', filledIn(bundleSize.example?.good), []],
  ['a large file that packs well', described('a'.repeat(2_000_000)), []],
  ['a bundle near the limit', described(noise(720_000)), ['warning']],
  ['a bundle over the limit', described(noise(800_000)), ['error']],
])('olm/bundle-size judges %s', (_, files, severities) => {
  const folder = mkdtempSync(join(tmpdir(), 'keelson-bundle-'));
  try {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    const { findings } = check(readInput([folder]), { rules: [bundleSize] });
    expect(findings.map(({ severity }) => severity)).toEqual(severities);
  } finally {
    rmSync(folder, { recursive: true });
  }
});

testRule(
  { ...bundleSize, example: undefined },
  {
    valid: [{ name: 'a small bundle', yaml: bundle(), unchecked: 0 }],
    invalid: [
      {
        name: 'a large bundle that is not on disk yet',
        yaml: described(noise(800_000)),
        expect: [{ message: 'size' }],
      },
    ],
  },
);
