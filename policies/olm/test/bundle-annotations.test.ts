import { ANNOTATIONS_FILE, CSV_FILE, exampleAnnotations } from '../src/example-bundle';
import { exampleCsv } from '../src/example-csv';
import { bundleAnnotations } from '../src/rules/bundle-annotations';
import { bundle, testBundleRule } from './bundle-rule';

const annotated = (changes: Record<string, string>): Record<string, string> =>
  bundle({ [ANNOTATIONS_FILE]: exampleAnnotations(changes) });

testBundleRule(bundleAnnotations, 'missing', {
  valid: [
    { name: 'a folder of manifests alone', yaml: { [CSV_FILE]: exampleCsv() } },
    { name: 'a channel that reads as a number', yaml: annotated({ 'channels.v1': '4.18' }) },
  ],
  invalid: [
    {
      name: 'no file',
      yaml: { [CSV_FILE]: exampleCsv(), 'bundle/bundle.Dockerfile': 'FROM scratch' },
      expect: [{ message: 'noAnnotations' }],
    },
    {
      name: 'another media type',
      yaml: annotated({ 'mediatype.v1': 'helm' }),
      expect: [{ message: 'wrong', line: 2, severity: 'error' }],
    },
    {
      name: 'an empty default channel',
      yaml: annotated({ 'channel.default.v1': '""' }),
      expect: [{ message: 'wrong', severity: 'warning' }],
    },
  ],
});
