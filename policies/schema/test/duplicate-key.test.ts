import { testRule } from '@keelson/engine';
import { duplicateKey } from '../src/rules/duplicate-key';

const HEAD = 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\n';

testRule(duplicateKey, {
  valid: [
    { name: 'one key in two maps', yaml: `${HEAD}data: { a: b }\nbinaryData: { a: Yg== }` },
    { name: 'a key that overrides a merge', yaml: `${HEAD}data: { <<: { a: b }, a: c }` },
  ],
  invalid: [
    {
      name: 'a repeat, with both lines',
      yaml: `${HEAD}data:\n  a: b\n  a: c`,
      expect: [{ message: 'repeated', path: 'data.a', line: 6, severity: 'warning', mentions: ['line 5', 'line 6'] }],
    },
    {
      name: 'a repeat in an item of a List',
      yaml: '{"apiVersion":"v1","kind":"List","items":[{"apiVersion":"v1","kind":"Secret","type":"a","type":"b"}]}',
      expect: [{ message: 'repeated', path: 'type', mentions: ['at column'] }],
    },
    { name: 'a lost separator', yaml: `${HEAD}kind: Secret`, expect: [{ message: 'repeated', mentions: ['"---"'] }] },
  ],
});
