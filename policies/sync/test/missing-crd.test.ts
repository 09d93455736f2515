import { buildIndexes, readTexts, testRule } from '@keelson/engine';
import { missingCrd } from '../src/rules/missing-crd';
import { application, crd, docs, object, wave, widget } from './order-objects';

const SKIP = 'SkipDryRunOnMissingResource=true';
const RBAC = 'rbac.authorization.k8s.io/v1';
const subscription = (name = 'acme-operator'): string =>
  object('operators.coreos.com/v1alpha1', 'Subscription', 'one', '', `spec: { name: ${name} }`);
const operator = docs(
  object('apps/v1', 'Deployment', 'acme-operator', '', 'spec: { template: { spec: { serviceAccountName: a } } }'),
  object(RBAC, 'ClusterRole', 'a', '', 'rules: [{ resources: [customresourcedefinitions], verbs: [create] }]'),
  object(
    RBAC,
    'ClusterRoleBinding',
    'a',
    '',
    'roleRef: { kind: ClusterRole, name: a }\nsubjects: [{ kind: ServiceAccount, name: a, namespace: demo }]',
  ),
);
const synced = (yaml: string, rest = ''): Record<string, string> => ({
  'app.yaml': application('web', '', rest),
  'web/all.yaml': yaml,
});
const crdsInWave = (number: number): Record<string, string> => ({
  'apps.yaml': docs(application('web'), application('crds', wave(number))),
  'web/all.yaml': widget(),
  'crds/all.yaml': crd(),
});

testRule(missingCrd, {
  valid: [
    { name: 'a CRD that is merely absent', yaml: synced(widget()) },
    { name: 'an unrelated Subscription', yaml: synced(docs(subscription('other-operator'), widget())) },
    { name: 'a CRD in the same unit', yaml: synced(docs(subscription(), crd(), widget())) },
    {
      name: 'the option on the object',
      yaml: synced(docs(subscription(), widget(`argocd.argoproj.io/sync-options: ${SKIP}`))),
    },
    {
      name: 'the option on the Application',
      yaml: synced(docs(subscription(), widget()), `syncPolicy: { syncOptions: [${SKIP}] }`),
    },
    {
      name: 'a chart beside the folder',
      yaml: synced(docs(subscription(), widget()), 'sources: [{ path: web }, { chart: crds }]'),
    },
    { name: 'a plain install', yaml: docs(subscription(), widget()) },
    { name: 'a CRD from an earlier Application', yaml: crdsInWave(-1) },
  ],
  invalid: [
    {
      name: 'a CRD from a Subscription',
      yaml: synced(docs(subscription(), widget(wave(5)))),
      expect: [{ message: 'installed', severity: 'error' }],
    },
    {
      name: 'a CRD from an operator',
      yaml: synced(docs(operator, widget())),
      expect: [{ message: 'installed', mentions: ['Deployment'] }],
    },
    {
      name: 'waves with no Application',
      yaml: docs(subscription(), widget(wave(5))),
      expect: [{ message: 'installed', severity: 'warning' }],
    },
    { name: 'a CRD from a later Application', yaml: crdsInWave(1), expect: [{ message: 'later', severity: 'error' }] },
    {
      name: 'a CRD from an Application of the same wave',
      yaml: crdsInWave(0),
      expect: [{ message: 'race', severity: 'warning' }],
    },
    {
      name: 'a CRD from a child Application',
      yaml: { ...synced(docs(widget(), application('crds'))), 'crds/all.yaml': crd() },
      expect: [{ message: 'later', severity: 'error' }],
    },
  ],
});

test('a CRD that is declared to exist outside the input is never missing', () => {
  const input = readTexts([{ path: 'all.yaml', content: docs(subscription(), widget(wave(1))) }]);
  const count = (name: string): number =>
    buildIndexes(input, { external: [{ kind: 'CustomResourceDefinition', name }] }).flatMap((index) => [
      ...missingCrd.check(index),
    ]).length;
  expect([count('widgets.acme.io'), count('gadgets.acme.io')]).toEqual([0, 1]);
});
