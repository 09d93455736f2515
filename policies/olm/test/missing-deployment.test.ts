import { testRule } from '@keelson/engine';
import { exampleCsv, exampleWebhook } from '../src/example-csv';
import { missingDeployment } from '../src/rules/missing-deployment';

testRule(missingDeployment, {
  valid: [
    { name: 'a required API service', yaml: exampleCsv({ apiservicedefinitions: '{ required: [{ name: a }] }' }) },
  ],
  invalid: [
    {
      name: 'a misspelt name',
      yaml: exampleWebhook({ deploymentName: 'manger' }),
      expect: [{ message: 'missing', mentions: ['"manager"'] }],
    },
    {
      name: 'an API service with no deployment',
      yaml: exampleCsv({ apiservicedefinitions: '{ owned: [{ name: a }] }' }),
      expect: [{ message: 'missing', path: 'spec.apiservicedefinitions.owned[0].deploymentName' }],
    },
  ],
});
