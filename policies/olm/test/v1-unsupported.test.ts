import { CSV_FILE } from '../src/example-bundle';
import { exampleCsv } from '../src/example-csv';
import { v1Unsupported } from '../src/rules/v1-unsupported';
import { bundle, testBundleRule } from './bundle-rule';

const SERVES_API = exampleCsv({ apiservicedefinitions: '{ owned: [{ name: a }] }' });
const listing = (file: string, type: string): Record<string, string> =>
  bundle({ [`bundle/metadata/${file}.yaml`]: `${file}:\n  - type: ${type}\n` });

testBundleRule(v1Unsupported, 'installMode', {
  valid: [
    { name: 'a CSV outside a bundle', yaml: SERVES_API },
    { name: 'a property that requires nothing', yaml: listing('properties', 'olm.gvk') },
  ],
  invalid: [
    { name: 'an API service', yaml: bundle({ [CSV_FILE]: SERVES_API }), expect: [{ message: 'apiService' }] },
    {
      name: 'a required CRD',
      yaml: bundle({ [CSV_FILE]: exampleCsv({ customresourcedefinitions: '{ required: [{ name: a }] }' }) }),
      expect: [{ message: 'dependency' }],
    },
    { name: 'a dependency', yaml: listing('dependencies', 'olm.gvk'), expect: [{ message: 'dependency', line: 2 }] },
    { name: 'a constraint', yaml: listing('properties', 'olm.constraint'), expect: [{ message: 'dependency' }] },
  ],
});
