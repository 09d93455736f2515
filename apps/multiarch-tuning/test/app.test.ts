import { editObject, removeObject } from 'keelson/testing';
import app from '../src';

const daemon = 'enoexec-event-daemon';
const events = 'enoexecevents.multiarch.openshift.io';
const rendering = app.render('kubernetes-1.34');

test.each(app.variants)('%s matches its snapshot and passes the policies', (variant) => {
  expect(app.render(variant)).toMatchSnapshots();
  expect(app.render(variant)).toPassPolicies();
});

test('the daemon may roll back, in its own namespace only', () => {
  expect(rendering).toAllow(daemon, 'delete', events);
  expect(rendering).not.toAllow(daemon, 'delete', events, { namespace: 'default' });
  expect(rendering).not.toAllow(daemon, 'list', events);
});

test("the incident is caught: the daemon's Role lacks delete", () => {
  const broken = editObject<any>(rendering, { kind: 'Role', name: daemon }, (role) => {
    for (const rule of role.rules) rule.verbs = rule.verbs.filter((verb: string) => verb !== 'delete');
  });
  expect(broken).toRaise('rbac/missing-permission');
  expect(broken).not.toPassPolicies();
});

test("the bundle does not answer for the plain install's roles", () => {
  const manager = 'multiarch-tuning-operator-controller-manager';
  const unbound = removeObject(rendering, {
    kind: 'ClusterRoleBinding',
    name: `openshift-multiarch-tuning-operator:${manager}`,
  });
  expect(rendering).toAllow(manager, 'get', 'nodes');
  expect(unbound).not.toAllow(manager, 'get', 'nodes');
});
