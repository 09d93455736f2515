import { testRule } from '@keelson/engine';
import { groupText } from '../src/operator-groups';
import { severalOperatorGroups } from '../src/rules/several-operator-groups';

const group = (name: string, namespace = 'demo') => `---\n${groupText(name).replace('demo', namespace)}`;
const global = group('mine', 'openshift-operators');

testRule(severalOperatorGroups, {
  valid: [
    { name: 'a group in each namespace', yaml: group('a') + group('b', 'other') },
    { name: 'one group written twice', yaml: group('a') + group('a') },
    { name: "OpenShift's own group", yaml: group('global-operators', 'openshift-operators'), target: 'openshift@4.18' },
  ],
  invalid: [
    {
      name: 'a second group',
      yaml: group('a') + group('b'),
      expect: [{ message: 'second', severity: 'error', line: 9 }],
    },
    {
      name: "a group beside OpenShift's",
      yaml: global,
      target: 'openshift@4.18',
      expect: [{ message: 'second', severity: 'error', mentions: ['global-operators'] }],
    },
    { name: 'the same for another target', yaml: global, expect: [{ message: 'second', severity: 'warning' }] },
  ],
});
