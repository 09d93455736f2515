import { testRule } from '@keelson/engine';
import { exampleCrd } from '../src/crds';
import { storedVersion } from '../src/rules/stored-version';

const [v1, v2] = ['{ name: v1, storage: false }', '{ name: v2, storage: true }'];
const before = exampleCrd(v1, v2);

testRule(storedVersion, {
  valid: [{ name: 'an added version', before: exampleCrd(v2), yaml: before }],
  invalid: [
    { name: 'the storage version', before, yaml: exampleCrd(v1), expect: [{ message: 'stored', severity: 'error' }] },
    { name: 'another version', before, yaml: exampleCrd(v2), expect: [{ message: 'dropped', severity: 'warning' }] },
  ],
});
