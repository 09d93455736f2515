import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { check, readInput, testRule } from '@keelson/engine';
import { CSV_FILE } from '../src/example-bundle';
import { exampleCsv } from '../src/example-csv';
import { bundleSize } from '../src/rules/bundle-size';
import { bundle } from './bundle-rule';

const noise = (bytes: number): string => createHash('shake256', { outputLength: bytes }).digest('base64');

test.each([
  ['a large file that packs well', 'a'.repeat(2_000_000), []],
  ['a bundle near the limit', noise(720_000), ['warning']],
  ['a bundle over the limit', noise(800_000), ['error']],
])('olm/bundle-size judges %s', (_, description, severities) => {
  const folder = mkdtempSync(join(tmpdir(), 'keelson-bundle-'));
  try {
    writeFileSync(join(folder, 'widgets.clusterserviceversion.yaml'), exampleCsv({ description }));
    const { findings } = check(readInput([folder]), { rules: [bundleSize] });
    expect(findings.map(({ severity }) => severity)).toEqual(severities);
  } finally {
    rmSync(folder, { recursive: true });
  }
});

// The example only names its large content.
testRule(
  { ...bundleSize, example: undefined },
  {
    valid: [
      { name: 'a small bundle', yaml: bundle(), unchecked: 0 },
      {
        name: 'a large text that is not on disk, as unchecked',
        yaml: bundle({ [CSV_FILE]: exampleCsv({ description: noise(800_000) }) }),
        unchecked: 1,
      },
    ],
    invalid: [],
  },
);
