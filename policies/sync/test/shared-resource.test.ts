import { testRule } from '@keelson/engine';
import { sharedResource } from '../src/rules/shared-resource';
import { application, argo, configMap, object, options, synced, yamlOf } from './argo-input';

const both = (spec: Record<string, unknown>, first = configMap(), second = first) => ({
  ...synced({}, first),
  'other.yaml': yamlOf(application('api', spec)),
  'api/objects.yaml': yamlOf(second),
});
const crd = (spec: object) =>
  object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', { name: 'as.a.example' }, { spec });
const OTHER_NAMESPACE = { destination: { name: 'in-cluster', namespace: 'other' } };
const STRICT = options('FailOnSharedResource=true');

testRule(sharedResource, {
  valid: [
    { name: 'two clusters', yaml: both({ destination: { name: 'east', namespace: 'demo' } }) },
    { name: 'two destination namespaces', yaml: both(OTHER_NAMESPACE) },
    { name: 'hooks', yaml: both({}, configMap(argo({ hook: 'PreSync' }))) },
    { name: 'equal CRDs', yaml: both(STRICT, crd({})) },
  ],
  invalid: [
    {
      name: 'one cluster by name and by server',
      yaml: both({ destination: { server: 'https://kubernetes.default.svc', namespace: 'demo' } }),
      expect: [{ message: 'shared', severity: 'warning', mentions: ['ConfigMap demo/settings'] }],
    },
    {
      name: "an object that names the other's destination",
      yaml: both({ ...OTHER_NAMESPACE, ...STRICT }, configMap(), configMap({ namespace: 'demo' })),
      expect: [{ message: 'shared', severity: 'error' }],
    },
    {
      name: 'CRDs that differ',
      yaml: both(STRICT, crd({}), crd({ scope: 'Cluster' })),
      expect: [{ message: 'shared', severity: 'warning' }],
    },
  ],
});
