import { testRule } from '@keelson/engine';
import { exampleCsv, OWNS_WIDGETS, WIDGET_CRD } from '../src/example-csv';
import { exampleBreaksCrd } from '../src/rules/example-breaks-crd';

const CSV = exampleCsv(OWNS_WIDGETS, `alm-examples: '[{"apiVersion": "example.com/v1", "kind": "Widget", "sise": 1}]'`);

testRule(exampleBreaksCrd, {
  valid: [{ name: 'an example with no CRD, as unchecked', yaml: CSV, unchecked: 1 }],
  invalid: [
    {
      name: 'a misspelt field',
      yaml: { 'crd.yaml': WIDGET_CRD, 'csv.yaml': CSV },
      expect: [{ message: 'invalid', line: 6, severity: 'warning', mentions: ['example 1', 'did you mean "size"'] }],
    },
  ],
});
