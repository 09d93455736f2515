import { exampleObject } from '../src/example-bundle';
import { exampleCsv } from '../src/example-csv';
import { unsupportedKind } from '../src/rules/unsupported-kind';
import { bundle, testBundleRule } from './bundle-rule';

const DEPLOYMENT = exampleObject('apps/v1', 'Deployment');

testBundleRule(unsupportedKind, 'notAllowed', {
  valid: [{ name: 'any kind beside a CSV outside a bundle', yaml: `${exampleCsv()}---\n${DEPLOYMENT}` }],
  invalid: [
    {
      name: 'a PodMonitor',
      yaml: bundle({ 'bundle/manifests/a.yaml': exampleObject('monitoring.coreos.com/v1', 'PodMonitor') }),
      expect: [{ message: 'failsAtInstall' }],
    },
    {
      name: 'a Deployment in a folder of manifests',
      yaml: { 'a.clusterserviceversion.yaml': exampleCsv(), 'b.yaml': DEPLOYMENT },
      expect: [{ message: 'notAllowed', line: 2 }],
    },
  ],
});
