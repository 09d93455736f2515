import { editObject } from 'keelson/testing';
import app from '../src';

const account = 'node-problem-detector';
const rendering = app.render('kubernetes-1.34');

test.each(app.variants)('%s matches its snapshot and passes the policies', (variant) => {
  expect(app.render(variant)).toMatchSnapshots();
  expect(app.render(variant)).toPassPolicies();
});

test('the detector may report on nodes, and not change them', () => {
  expect(rendering).toAllow(account, 'get', 'nodes');
  expect(rendering).toAllow(account, 'patch', 'nodes/status');
  expect(rendering).toAllow(account, 'create', 'events', { namespace: 'default' });
  expect(rendering).not.toAllow(account, 'patch', 'nodes');
});

test('the incident is caught: a binding to the built-in role without its prefix', () => {
  const bindTo = (name: string) =>
    editObject<any>(rendering, { kind: 'ClusterRoleBinding' }, (binding) => (binding.roleRef.name = name));
  expect(bindTo('node-problem-detector')).toRaise('rbac/unknown-role');
  expect(bindTo('node-problem-detector')).not.toAllow(account, 'patch', 'nodes/status');
  expect(bindTo('system:node-problem-detector')).toPassPolicies();
});
