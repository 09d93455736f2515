import { CSV_FILE, exampleObject } from '../src/example-bundle';
import { exampleCsv } from '../src/example-csv';
import { bundleLayout } from '../src/rules/bundle-layout';
import { bundle, testBundleRule } from './bundle-rule';

const SECRET = exampleObject('v1', 'Secret');

testBundleRule(bundleLayout, 'secondDocument', {
  valid: [
    { name: 'several objects in a prerequisite', yaml: bundle({ 'prerequisites/a.yaml': `${SECRET}---\n${SECRET}` }) },
    {
      name: 'a file that it cannot read, as unchecked',
      yaml: bundle({ 'bundle/manifests/a.bak': SECRET }),
      unchecked: 1,
    },
  ],
  invalid: [
    { name: 'no CSV', yaml: bundle({ [CSV_FILE]: SECRET }), expect: [{ message: 'noCsv' }] },
    {
      name: 'two CSVs',
      yaml: bundle({ 'bundle/manifests/old.yaml': exampleCsv() }),
      expect: [{ message: 'secondCsv' }],
    },
    { name: 'a subfolder', yaml: bundle({ 'bundle/manifests/more/a.yaml': SECRET }), expect: [{ message: 'nested' }] },
    { name: 'a hidden file', yaml: bundle({ 'bundle/manifests/.gitkeep': '' }), expect: [{ message: 'hidden' }] },
    {
      name: 'a file of values',
      yaml: bundle({ 'bundle/manifests/a.yaml': 'size: 1\n' }),
      expect: [{ message: 'notAnObject' }],
    },
  ],
});
