import { testRule } from '@keelson/engine';
import { neverSynced } from '../src/rules/never-synced';
import { application, configMap, object, source, synced, yamlOf } from './argo-input';

const GROUP = 'admissionregistration.k8s.io';
const webhook = (annotations: object = { 'cert-manager.io/inject-ca-from': 'demo/cert' }) =>
  object(
    `${GROUP}/v1`,
    'ValidatingWebhookConfiguration',
    { name: 'w', annotations },
    { webhooks: [{ clientConfig: { caBundle: 'Cg==' } }] },
  );
const ignoring = (entry: object) => synced({ ignoreDifferences: [{ group: GROUP, kind: '*', ...entry }] }, webhook());
const role = object('rbac.authorization.k8s.io/v1', 'ClusterRole', { name: 'r' }, { aggregationRule: {}, rules: [] });
const scaled = (spec: object) => [
  object('apps/v1', 'Deployment', { name: 'web', namespace: 'demo' }, { spec }),
  object(
    'autoscaling/v2',
    'HorizontalPodAutoscaler',
    { name: 'h' },
    { spec: { scaleTargetRef: { kind: 'Deployment', name: 'web' } } },
  ),
];
const diff = (path: string) => [{ message: 'diff' as const, path }];
const CA_BUNDLE = diff('webhooks[0].clientConfig.caBundle');

testRule(neverSynced, {
  valid: [
    { name: 'a plain install', yaml: yamlOf(role, webhook()) },
    { name: 'a bundle that nothing injects', yaml: synced({}, webhook({})) },
    { name: 'a pointer above the field', yaml: ignoring({ jsonPointers: ['/webhooks/0'] }) },
    { name: 'a jq path', yaml: ignoring({ jqPathExpressions: ['.webhooks[]?.clientConfig'] }) },
    { name: 'a field manager', yaml: ignoring({ managedFieldsManagers: ['cainjector'] }) },
    { name: 'replicas left to the autoscaler', yaml: synced({}, ...scaled({})) },
    {
      name: 'a setting of Argo CD',
      yaml: synced(
        {},
        role,
        configMap({ name: 'argocd-cm' }, { 'resource.compareoptions': 'ignoreAggregatedRoles: true' }),
      ),
    },
  ],
  invalid: [
    { name: 'a placeholder bundle', yaml: synced({}, webhook()), expect: CA_BUNDLE },
    { name: 'a pointer to another webhook', yaml: ignoring({ jsonPointers: ['/webhooks/1'] }), expect: CA_BUNDLE },
    {
      name: 'a jq path to another field',
      yaml: ignoring({ jqPathExpressions: ['.webhooks[].rules'] }),
      expect: CA_BUNDLE,
    },
    {
      name: 'an entry for another object',
      yaml: ignoring({ name: 'x', jsonPointers: ['/webhooks'] }),
      expect: CA_BUNDLE,
    },
    {
      name: 'replicas under an autoscaler',
      yaml: synced({}, ...scaled({ replicas: 2 })),
      expect: diff('spec.replicas'),
    },
    {
      name: 'a dropped default of a CRD',
      yaml: synced(
        {},
        object(
          'apiextensions.k8s.io/v1',
          'CustomResourceDefinition',
          { name: 'c' },
          { spec: { preserveUnknownFields: false } },
        ),
      ),
      expect: diff('spec.preserveUnknownFields'),
    },
    {
      name: "a child Application's default",
      yaml: synced({}, application('child', source('child', { directory: { recurse: false } }))),
      expect: diff('spec.source.directory.recurse'),
    },
    {
      name: 'an excluded kind',
      yaml: synced({}, object('v1', 'Endpoints', { name: 'e' })),
      expect: [{ message: 'excluded' }],
    },
  ],
});
