import { testRule } from '@keelson/engine';
import { exampleCsv } from '../src/example-csv';
import { invalidInstallModes } from '../src/rules/invalid-install-modes';

const modes = (...types: string[]): { installModes: string } => ({
  installModes: JSON.stringify(types.map((type) => ({ type, supported: true }))),
});
const CONVERTS = { webhookdefinitions: '[{ conversionCRDs: [widgets.example.com] }]' };

testRule(invalidInstallModes, {
  valid: [{ name: 'conversion with AllNamespaces alone', yaml: exampleCsv(CONVERTS) }],
  invalid: [
    { name: 'no modes', yaml: exampleCsv(modes()), expect: [{ message: 'none' }] },
    {
      name: 'a repeated mode',
      yaml: exampleCsv(modes('OwnNamespace', 'OwnNamespace')),
      expect: [{ message: 'duplicate', path: 'spec.installModes[1].type' }],
    },
    {
      name: 'a misspelt mode',
      yaml: exampleCsv(modes('AllNamespace')),
      expect: [{ message: 'unknown', severity: 'warning' }],
    },
    {
      name: 'conversion with another mode',
      yaml: exampleCsv({ ...CONVERTS, ...modes('AllNamespaces', 'OwnNamespace') }),
      expect: [{ message: 'conversion' }],
    },
  ],
});
