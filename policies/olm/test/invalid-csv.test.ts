import { testRule } from '@keelson/engine';
import { CSV_FILE } from '../src/example-bundle';
import { exampleCsv } from '../src/example-csv';
import { invalidCsv } from '../src/rules/invalid-csv';
import { bundle } from './bundle-rule';

const named = (name: string, parts = {}): string => exampleCsv(parts).replace('widgets.v1.0.0', name);
const skipping = (range: string): string => exampleCsv({}, `olm.skipRange: '${range}'`);
const related = (image: string): string => exampleCsv({ relatedImages: `[{ name: a, image: '${image}' }]` });

testRule(invalidCsv, {
  valid: [
    { name: 'a short version with a v', yaml: exampleCsv({ version: 'v1.2' }) },
    { name: 'a name of 63 characters', yaml: named('a'.repeat(63)) },
    {
      name: 'a name that holds the release',
      yaml: bundle({ [CSV_FILE]: named('widgets-v1.0.0-2', { release: '"2"' }) }),
    },
    { name: 'a bad related image outside a bundle', yaml: related('') },
    ...['>=1.0.0 <1.2.0', '>= 1.0.0-0 < 1.2.0', '<1.2.x || !2.0.0', '1.x'].map((range) => ({
      name: `the range ${range}`,
      yaml: skipping(range),
    })),
    ...['busybox', 'example.com:5000/a/b_c:1.0', `example.com/a:1@sha256:${'a'.repeat(64)}`].map((image) => ({
      name: `the image ${image}`,
      yaml: bundle({ [CSV_FILE]: related(image) }),
    })),
  ],
  invalid: [
    {
      name: 'a name of 64 characters',
      yaml: named('a'.repeat(64)),
      expect: [{ message: 'malformed', path: 'metadata.name' }],
    },
    {
      name: 'build metadata in replaces',
      yaml: exampleCsv({ replaces: 'widgets.v0.9.0+1' }),
      expect: [{ message: 'malformed', path: 'spec.replaces' }],
    },
    {
      name: 'a word for a version',
      yaml: exampleCsv({ version: 'latest' }),
      expect: [{ message: 'malformed', path: 'spec.version' }],
    },
    {
      name: 'an empty display name',
      yaml: exampleCsv({ displayName: '""' }),
      expect: [{ message: 'required', path: 'spec.displayName' }],
    },
    {
      name: 'no strategy',
      yaml: exampleCsv().replace('    strategy: deployment\n', ''),
      expect: [{ message: 'required', path: 'spec.install.strategy' }],
    },
    {
      name: 'text for a list',
      yaml: exampleCsv({ maintainers: 'us' }),
      expect: [{ message: 'shape', path: 'spec.maintainers' }],
    },
    {
      name: 'no minKubeVersion',
      yaml: exampleCsv({ minKubeVersion: 'null' }),
      expect: [{ message: 'advised', severity: 'warning' }],
    },
    {
      name: 'an annotation in the wrong case',
      yaml: exampleCsv({}, 'olm.skiprange: <1.0.0'),
      expect: [{ message: 'annotationCase', mentions: ['olm.skipRange'] }],
    },
    {
      name: 'olm.properties',
      yaml: exampleCsv({}, "olm.properties: '[]'"),
      expect: [{ message: 'properties', severity: 'warning' }],
    },
    {
      name: 'a name without the release',
      yaml: bundle({ [CSV_FILE]: exampleCsv({ release: '"2"' }) }),
      expect: [{ message: 'releaseName', mentions: ['widgets-v1.0.0-2'] }],
    },
    ...['^1.0.0', '>=v1.0.0', '>=1.0 <2.0', '>=1.0.0, <2.0.0', '<1.0.0 ||'].map((range) => ({
      name: `the range ${range}`,
      yaml: skipping(range),
      expect: [{ message: 'skipRange', severity: 'warning' }] as const,
    })),
    ...['', 'oci://example.com/a', 'example.com/App', 'example.com/a@sha256:abc'].map((image) => ({
      name: `the image "${image}"`,
      yaml: bundle({ [CSV_FILE]: related(image) }),
      expect: [{ message: 'malformed', path: 'spec.relatedImages[0].image' }] as const,
    })),
  ],
});
