import { testRule } from '@keelson/engine';
import { missingPermission } from '../src/rules/missing-permission';
import { account, binding, documents, role, rule } from './manifests';

const usage = (use: object, more?: object) =>
  JSON.stringify({ usage: 1, accounts: [{ serviceAccount: 'demo/app', uses: [use], ...more }] });
const granted = (...rules: object[]) => documents(account, role('r', 'demo', ...rules), binding('Role', 'r', 'demo'));
const csv = (modes: string[], ...rules: object[]) =>
  documents({
    apiVersion: 'operators.coreos.com/v1alpha1',
    kind: 'ClusterServiceVersion',
    metadata: { name: 'app.v1', namespace: 'demo' },
    spec: {
      installModes: modes.map((type) => ({ type, supported: true })),
      install: { spec: { permissions: [{ serviceAccountName: 'app', rules }] } },
    },
  });
const getPods = { does: 'get', resource: 'pods' };

testRule(missingPermission, {
  valid: [
    {
      name: "a need beyond what is known of one of OpenShift's roles, as unchecked",
      yaml: documents(account, binding('ClusterRole', 'cluster-reader')),
      usage: usage({ does: 'get', resource: 'clusterversions.config.openshift.io' }),
      target: 'openshift@4.18',
      unchecked: 1,
    },
    {
      name: 'a kind that OpenShift adds to view, as unchecked',
      yaml: documents(account, binding('ClusterRole', 'view')),
      usage: usage({ does: 'get', resource: 'routes.route.openshift.io' }),
      target: 'openshift@4.18',
      unchecked: 1,
    },
    { name: 'input with no usage file', yaml: granted(), unchecked: 0 },
    { name: 'a granted need', yaml: granted(rule('pods', 'get')), usage: usage(getPods), unchecked: 0 },
    {
      name: 'a need that a built-in role meets',
      yaml: documents(account, binding('ClusterRole', 'system:node-problem-detector')),
      usage: usage({ does: 'recordEvents', about: 'nodes' }),
      unchecked: 0,
    },
    {
      name: 'a Role that grants its own Namespace',
      yaml: granted(rule('namespaces', 'get')),
      usage: usage({ does: 'get', resource: 'namespaces', names: ['demo'] }),
    },
    {
      name: "a CSV's permissions, which follow the watched namespaces",
      yaml: csv(['OwnNamespace', 'AllNamespaces'], rule('pods', 'get')),
      usage: usage({ ...getPods, scope: 'watched' }, { watched: 'cluster' }),
    },
    {
      name: 'a role that it cannot see, as unchecked',
      yaml: documents(account, binding('ClusterRole', 'elsewhere')),
      usage: usage(getPods),
      unchecked: 1,
    },
    {
      name: 'an absent operand, as unchecked',
      yaml: documents(role('r', 'demo')),
      usage: usage(getPods, { managedBy: 'demo/manager' }),
      unchecked: 1,
    },
  ],
  invalid: [
    ...['view', 'cluster-monitoring-view'].map((name) => ({
      name: `a Secret through ${name} on OpenShift`,
      yaml: documents(account, binding('ClusterRole', name)),
      usage: usage({ does: 'delete', resource: 'secrets' }),
      target: 'openshift@4.18',
      expect: [{ message: 'missing' as const }],
    })),
    {
      name: 'a rollback with no delete',
      yaml: granted(rule('pods/status', 'update'), rule('pods', 'create', 'get')),
      usage: usage({ does: 'createWithStatus', resource: 'pods', why: 'reports a crash' }),
      expect: [
        {
          message: 'missing',
          path: 'rules[1]',
          severity: 'error',
          mentions: [
            'may not delete pods in namespace demo',
            'createWithStatus pods',
            'reports a crash',
            'verbs: ["delete"]',
          ],
        },
      ],
    },
    {
      name: 'a cluster-wide cache over a Role',
      yaml: granted(rule('pods', '*')),
      usage: usage(getPods, { cache: 'cluster' }),
      expect: [
        { message: 'missing', path: 'metadata.name', mentions: ['list, watch pods cluster-wide', 'ClusterRole'] },
      ],
    },
    {
      name: 'events about nodes granted only at home',
      yaml: granted(rule('events', 'create', 'patch')),
      usage: usage({ does: 'recordEvents', about: 'nodes' }),
      expect: [{ message: 'missing', mentions: ['in namespace default'] }],
    },
    {
      name: 'a watched namespace with no Role',
      yaml: granted(rule('pods', 'get')),
      usage: usage({ ...getPods, scope: 'watched' }, { watched: ['demo', 'other'] }),
      expect: [{ message: 'missing', mentions: ['in namespace other'] }],
    },
    {
      name: 'a need that an unseen role of another namespace could not meet',
      yaml: documents(account, binding('ClusterRole', 'elsewhere', 'other')),
      usage: usage(getPods),
      expect: [{ message: 'missing' }],
    },
    {
      name: "a gap in a CSV's permissions",
      yaml: csv(['OwnNamespace', 'AllNamespaces'], rule('pods', 'list')),
      usage: usage({ ...getPods, scope: 'watched' }),
      expect: [{ message: 'missing', path: 'spec.install.spec.permissions[0].rules[0]' }],
    },
    {
      name: 'an absent account',
      yaml: granted(),
      usage: usage(getPods, { serviceAccount: 'demo/ap' }),
      expect: [{ message: 'absentAccount', mentions: ['did you mean "demo/app"'] }],
    },
    {
      name: 'a misspelt resource',
      yaml: granted(),
      usage: usage({ does: 'get', resource: 'podz' }),
      expect: [{ message: 'invalidUse', mentions: ['did you mean "pods"'] }],
    },
  ],
});
