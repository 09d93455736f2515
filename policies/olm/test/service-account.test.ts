import { CSV_FILE, exampleObject } from '../src/example-bundle';
import { exampleCsv } from '../src/example-csv';
import { serviceAccount } from '../src/rules/service-account';
import { bundle, testBundleRule } from './bundle-rule';

const runningAs = (name: string): Record<string, string> => ({
  [CSV_FILE]: exampleCsv().replace('containers:', `serviceAccountName: ${name}, containers:`),
});
const ACCOUNT = { 'bundle/manifests/account.yaml': exampleObject('v1', 'ServiceAccount', 'agent') };

testBundleRule(serviceAccount, 'notMade', {
  valid: [
    { name: 'the default account', yaml: bundle(runningAs('default')) },
    { name: 'a shipped account that no deployment runs as', yaml: bundle(ACCOUNT) },
  ],
  invalid: [
    {
      name: "a deployment's account in the bundle",
      yaml: bundle({ ...ACCOUNT, ...runningAs('agent') }),
      expect: [{ message: 'shipped', path: 'metadata.name' }],
    },
  ],
});
