// What the rules make of objects that OLM, an operator or another chart supplies.
import { check, readTexts, type Rule, testRule } from '@keelson/engine';
import { missingPermission } from '../src/rules/missing-permission';
import { unknownRole } from '../src/rules/unknown-role';
import { unknownSubject } from '../src/rules/unknown-subject';
import { unusedPermission } from '../src/rules/unused-permission';
import { account, binding, csv, documents, granted, role, rule } from './manifests';

const bundle = (...objects: object[]) => ({
  'bundle/manifests/app.clusterserviceversion.yaml': csv('OwnNamespace'),
  'bundle/manifests/rbac.yaml': documents(...objects),
  'bundle/metadata/annotations.yaml': 'annotations: { operators.operatorframework.io.bundle.package.v1: app }',
});
const bindingOf = (subject: object) => ({
  ...binding('ClusterRole', 'view'),
  subjects: [{ kind: 'ServiceAccount', ...subject }],
});
const withOperand = (managedBy?: string) =>
  JSON.stringify({
    usage: 1,
    accounts: [
      { serviceAccount: 'demo/app', uses: [] },
      { serviceAccount: 'demo/operand', managedBy, uses: [{ does: 'get', resource: 'pods' }] },
    ],
  });
const operandBinding = bindingOf({ name: 'operand', namespace: 'demo' });

testRule(unknownRole, {
  valid: [
    { name: "a bundle's Role under another namespace", yaml: bundle(role('r', 'other'), binding('Role', 'r', 'demo')) },
  ],
  invalid: [
    {
      name: "a role that a bundle's operator may create, as a warning",
      yaml: bundle(binding('ClusterRole', 'later')),
      expect: [{ message: 'unknown', severity: 'warning' }],
    },
  ],
});

testRule(unknownSubject, {
  valid: [
    {
      name: "a bundle's account under another namespace",
      yaml: bundle(bindingOf({ name: 'app', namespace: 'system' })),
      unchecked: 0,
    },
    {
      name: 'an account that an operator creates',
      yaml: documents(account, operandBinding),
      usage: withOperand('demo/app'),
      unchecked: 0,
    },
  ],
  invalid: [
    {
      name: 'an account that nothing creates',
      yaml: documents(account, operandBinding),
      usage: withOperand(),
      expect: [{ message: 'unknown' }],
    },
    {
      name: 'no namespace in a bundle, as a warning',
      yaml: bundle(bindingOf({ name: 'app' })),
      expect: [{ message: 'noNamespace', severity: 'warning' }],
    },
  ],
});

testRule(missingPermission, {
  valid: [
    {
      name: 'an account that an operator creates, as unchecked',
      yaml: granted(),
      usage: withOperand('demo/app'),
      unchecked: 1,
    },
  ],
  invalid: [
    {
      name: 'an account that nothing creates',
      yaml: granted(),
      usage: withOperand(),
      expect: [{ message: 'absentAccount' }],
    },
  ],
});

testRule(unusedPermission, {
  valid: [{ name: 'what an operator passes on', yaml: granted(rule('pods', 'get')), usage: withOperand('demo/app') }],
  invalid: [
    {
      name: 'what only an unrelated account needs',
      yaml: granted(rule('pods', 'get')),
      usage: withOperand(),
      expect: [{ message: 'unused' }],
    },
  ],
});

test.each<[string, Rule, object, { kind: string; name: string; namespace?: string }]>([
  ['ClusterRole', unknownRole, binding('ClusterRole', 'shared'), { kind: 'ClusterRole', name: 'sha*' }],
  ['Role', unknownRole, binding('Role', 'shared', 'demo'), { kind: 'Role', name: 'shared', namespace: 'demo' }],
  ['ServiceAccount', unknownSubject, operandBinding, { kind: 'ServiceAccount', name: 'operand', namespace: 'demo' }],
])('a %s is known once it is declared to exist', (_, judge, object, declared) => {
  const input = readTexts([{ path: 'rbac.json', content: documents(account, object) }]);
  const findingsWith = (external: typeof declared) => check(input, { rules: [judge], external: [external] }).findings;
  expect(findingsWith(declared)).toEqual([]);
  expect(findingsWith({ ...declared, name: 'other' })).toHaveLength(1);
});
