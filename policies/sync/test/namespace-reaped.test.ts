import { testRule } from '@keelson/engine';
import { namespaceReaped } from '../src/rules/namespace-reaped';
import { application, object, yamlOf } from './argo-input';

const WAKING = { labels: { 'cluster.open-cluster-management.io/managedCluster': 'demo' } };
const QUIET = { labels: { 'open-cluster-management.io/cluster-name': 'demo' } };
const RETAINED = { annotations: { 'open-cluster-management.io/retain-namespace': 'false' } };
const inside = { name: 'demo', namespace: 'demo' };
const namespace = (metadata = {}) => object('v1', 'Namespace', { name: 'demo', ...metadata });
const pod = (name: string) => object('v1', 'Pod', { ...inside, name }, { spec: { containers: [] } });
const instance = object('siteconfig.open-cluster-management.io/v1alpha1', 'ClusterInstance', inside);
const deployment = object('hive.openshift.io/v1', 'ClusterDeployment', inside);
const managed = object('cluster.open-cluster-management.io/v1', 'ManagedCluster', { name: 'demo' });
const creating = (managedNamespaceMetadata: object) =>
  application('web', { syncPolicy: { syncOptions: ['CreateNamespace=true'], managedNamespaceMetadata } });

testRule(namespaceReaped, {
  valid: [
    { name: 'an ordinary namespace', yaml: yamlOf(namespace()) },
    { name: 'the annotation with any value', yaml: yamlOf(namespace({ ...WAKING, ...RETAINED }), instance) },
    { name: 'a namespace with a pod', yaml: yamlOf(namespace(), instance, pod('web')) },
    { name: 'the label that wakes nothing, with an occupant', yaml: yamlOf(namespace(QUIET), deployment) },
    { name: 'an export of a managed cluster', yaml: yamlOf(namespace({ ...WAKING, uid: '1' }), managed) },
    { name: 'a retained namespace that Argo CD creates', yaml: yamlOf(creating(RETAINED), instance), unchecked: 0 },
    { name: 'a namespace from elsewhere', yaml: yamlOf(instance), unchecked: 1 },
  ],
  invalid: [
    {
      name: 'a ClusterInstance',
      yaml: yamlOf(namespace(), instance),
      expect: [
        { message: 'cluster', severity: 'warning', mentions: ['waves do not close', 'releases that honour it'] },
      ],
    },
    {
      name: 'objects that may lose the race',
      yaml: yamlOf(namespace(), deployment, managed),
      expect: [{ message: 'cluster' }],
    },
    {
      name: "a curator's pod",
      yaml: yamlOf(namespace(), instance, pod('curator-job-1')),
      expect: [{ message: 'cluster' }],
    },
    {
      name: 'a label ahead of the occupant',
      yaml: yamlOf(namespace(WAKING), deployment),
      expect: [{ message: 'labelled' }],
    },
    {
      name: 'the other label on an empty namespace',
      yaml: yamlOf(namespace(QUIET)),
      expect: [{ message: 'labelled' }],
    },
    { name: 'a label that Argo CD adds', yaml: yamlOf(creating(WAKING)), expect: [{ message: 'labelled' }] },
  ],
});
