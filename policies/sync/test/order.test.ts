import { buildIndexes, readTexts, testRule } from '@keelson/engine';
import { order } from '../src/rules/order';
import { application, CLIENT, crd, docs, object, server, wave, webhook, widget } from './order-objects';

const PRE_SYNC = 'argocd.argoproj.io/hook: PreSync';
const account = (annotations = ''): string => object('v1', 'ServiceAccount', 'a', annotations);
const job = (annotations: string, spec = ''): string =>
  object('batch/v1', 'Job', 'migrate', annotations, `spec: { template: { spec: { serviceAccountName: a } }, ${spec} }`);
const binding = (annotations: string): string =>
  object(
    'rbac.authorization.k8s.io/v1',
    'RoleBinding',
    'a',
    annotations,
    'subjects: [{ kind: ServiceAccount, name: a }]',
  );
const guard = (annotations = '', rest = ''): string => webhook('acme.io', 'widgets', annotations, rest);
const converted = crd(`conversion: { strategy: Webhook, webhook: { ${CLIENT} } }`);
const podUnderScc = (annotations: string): string =>
  docs(
    object('v1', 'Pod', 'web', 'openshift.io/required-scc: own', 'spec: {}'),
    object('security.openshift.io/v1', 'SecurityContextConstraints', 'own', annotations),
  );
const target = 'openshift@4.18';

testRule(order, {
  valid: [
    { name: 'a hook after its account', yaml: docs(account(), job('argocd.argoproj.io/hook: PostSync')) },
    { name: 'an account that is both a hook and not', yaml: docs(account(), account(PRE_SYNC), job(PRE_SYNC)) },
    { name: 'a Helm test, which is never applied', yaml: docs(account(wave(1)), job('helm.sh/hook: test')) },
    { name: "a later hook's binding", yaml: docs(job(''), binding('helm.sh/hook: post-install')) },
    { name: 'a resource after its webhook is up', yaml: docs(crd(), server(), guard(), widget(wave(1))) },
    { name: 'a webhook registered after the resource', yaml: docs(crd(), server(wave(1)), guard(wave(1)), widget()) },
    {
      name: 'a webhook that fails open',
      yaml: docs(crd(), server(wave(1)), guard('', 'failurePolicy: Ignore'), widget()),
    },
    { name: 'the stored version, which needs no conversion', yaml: docs(converted, server(wave(1)), widget()) },
  ],
  invalid: [
    {
      name: 'a hook before its account',
      yaml: docs(account(), job(PRE_SYNC)),
      expect: [{ message: 'late', severity: 'error' }],
    },
    {
      name: 'a suspended Job',
      yaml: docs(account(wave(1)), job('', 'suspend: true')),
      expect: [{ message: 'late', severity: 'warning' }],
    },
    {
      name: 'an install hook, which stops Helm too',
      yaml: docs(account(), job('helm.sh/hook: pre-install')),
      expect: [{ message: 'late', severity: 'error' }],
    },
    {
      name: 'an upgrade hook with no sign of Argo CD',
      yaml: docs(account(), job('helm.sh/hook: pre-upgrade')),
      expect: [{ message: 'lateForArgo', severity: 'warning' }],
    },
    {
      name: 'an upgrade hook of an Application, in its destination namespace',
      yaml: {
        'app.yaml': application('web'),
        'web/all.yaml': docs(account(), job('helm.sh/hook: pre-upgrade').replace('namespace: demo,', '')),
      },
      expect: [{ message: 'late', severity: 'error' }],
    },
    {
      name: 'late permissions',
      yaml: docs(job(PRE_SYNC), binding('')),
      expect: [{ message: 'permission', severity: 'warning' }],
    },
    { name: 'a late SCC', yaml: podUnderScc(wave(1)), target, expect: [{ message: 'late', severity: 'error' }] },
    {
      name: "an SCC in a bare Pod's wave",
      yaml: podUnderScc(wave(0)),
      target,
      expect: [{ message: 'refusedOnce', severity: 'warning' }],
    },
    {
      name: "a resource before its webhook's workload",
      yaml: docs(crd(), server(wave(1)), guard(), widget()),
      expect: [{ message: 'webhook', severity: 'error' }],
    },
    {
      name: "a resource beside its webhook's workload",
      yaml: docs(crd(), server(), guard(), widget()),
      expect: [{ message: 'race', severity: 'warning' }],
    },
    {
      name: 'a resource before its converter',
      yaml: docs(converted, server(wave(1)), widget('', 'v2')),
      expect: [{ message: 'webhook', severity: 'error' }],
    },
  ],
});

test('an object that is declared to exist outside the input is never late', () => {
  const input = readTexts([{ path: 'all.yaml', content: docs(account(), job(PRE_SYNC)) }]);
  const count = (name: string): number =>
    buildIndexes(input, { external: [{ kind: 'ServiceAccount', name }] }).flatMap((index) => [...order.check(index)])
      .length;
  expect([count('a'), count('b')]).toEqual([0, 1]);
});
