import { testRule } from '@keelson/engine';
import { annotationsIgnored } from '../src/rules/annotations-ignored';

const SCC = { 'openshift.io/required-scc': 'restricted-v2' };
const WAVE = { 'argocd.argoproj.io/sync-wave': '1' };
const NUMA = 'config.node.openshift-kni.io/selinux-policy';
const ENFORCE = { 'pod-security.kubernetes.io/enforce': 'restricted' };

const object = (apiVersion: string, kind: string, metadata: object, spec?: object) =>
  JSON.stringify({ apiVersion, kind, metadata: { name: 'a', ...metadata }, spec });
const template = (annotations: object) => ({
  template: { metadata: { annotations }, spec: { containers: [{ name: 'manager', image: 'a' }] } },
});
const deployment = (annotations: object, onPod: object = {}) =>
  object('apps/v1', 'Deployment', { annotations }, template(onPod));
const namespace = (metadata: object) => object('v1', 'Namespace', metadata);
const numa = (annotations: object, onGroup: object = {}) =>
  object(
    'nodetopology.openshift.io/v1',
    'NUMAResourcesOperator',
    { annotations },
    { nodeGroups: [{ annotations: onGroup }] },
  );
const csv = (annotations: object, onPod: object = {}) =>
  object(
    'operators.coreos.com/v1alpha1',
    'ClusterServiceVersion',
    { annotations },
    {
      install: { spec: { deployments: [{ name: 'a', spec: template(onPod) }] } },
    },
  );
const webhook = (annotations: object) =>
  object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', { annotations });

testRule(annotationsIgnored, {
  valid: [
    { name: 'an OpenShift key carried to Kubernetes', yaml: deployment({}, SCC), target: 'kubernetes@1.34' },
    { name: 'a pod key on a Pod', yaml: object('v1', 'Pod', { annotations: SCC }) },
    { name: 'a pod key on a CSV', yaml: csv(SCC) },
    { name: 'keys stamped on both object and template', yaml: deployment({ ...SCC, ...WAVE }, { ...SCC, ...WAVE }) },
    { name: 'a pod key on a custom resource', yaml: object('example.com/v1', 'Widget', { annotations: SCC }) },
    { name: 'a custom policy on a node group', yaml: numa({}, { [NUMA]: 'custom' }) },
    { name: 'the harmless builtin', yaml: numa({}, { [NUMA]: 'builtin' }) },
    { name: 'any Argo CD option', yaml: deployment({ 'argocd.argoproj.io/sync-options': 'Nonsense=true' }) },
    {
      name: 'other keys of a known prefix',
      yaml: deployment({ 'argocd.argoproj.io/tracking-id': 'a', 'openshift.io/scc': 'a' }),
    },
    { name: 'Pod Security labels', yaml: namespace({ labels: ENFORCE }) },
    {
      name: 'any retain value',
      yaml: namespace({ annotations: { 'open-cluster-management.io/retain-namespace': '' } }),
    },
    {
      name: "Keelson's keys in their places",
      yaml: deployment({ 'keelson.dev/selinux-policy': 'off' }, { 'keelson.dev/loosened-because': 'it must' }),
    },
    { name: 'annotations that are no map', yaml: object('v1', 'Service', { annotations: ['a'] }) },
  ],
  invalid: [
    {
      name: 'required-scc on the Deployment',
      yaml: deployment(SCC),
      expect: [{ message: 'place', path: 'metadata.annotations["openshift.io/required-scc"]', severity: 'warning' }],
    },
    {
      name: 'required-scc that differs from the template',
      yaml: deployment({ 'openshift.io/required-scc': 'anyuid' }, SCC),
      expect: [{ message: 'place' }],
    },
    {
      name: "required-scc on a CronJob's job template",
      yaml: object('batch/v1', 'CronJob', {}, { jobTemplate: { metadata: { annotations: SCC }, spec: template({}) } }),
      expect: [{ message: 'place' }],
    },
    { name: 'a wave on the template', yaml: deployment({}, WAVE), expect: [{ message: 'place' }] },
    {
      name: 'the NUMA key on the object',
      yaml: numa({ [NUMA]: 'custom' }),
      expect: [{ message: 'place', mentions: ['spec.nodeGroups'] }],
    },
    {
      name: 'a NUMA value with no effect',
      yaml: numa({}, { [NUMA]: 'legacy' }),
      expect: [{ message: 'value', mentions: ['"legacy"', '"custom"'] }],
    },
    {
      name: 'a misspelt key',
      yaml: deployment({ 'argocd.argoproj.io/syncwave': '1' }),
      expect: [{ message: 'misspelt', mentions: ['argocd.argoproj.io/sync-wave'] }],
    },
    {
      name: 'a wrong subdomain',
      yaml: deployment({}, { 'security.openshift.io/required-scc': 'anyuid' }),
      expect: [{ message: 'misspelt' }],
    },
    {
      name: 'a Pod Security level as an annotation',
      yaml: namespace({ annotations: ENFORCE }),
      expect: [{ message: 'section', mentions: ['labels'] }],
    },
    { name: 'a wave as a label', yaml: namespace({ labels: WAVE }), expect: [{ message: 'section' }] },
    {
      name: 'a certificate with no namespace',
      yaml: webhook({ 'cert-manager.io/inject-ca-from': 'serving' }),
      expect: [{ message: 'value' }],
    },
    {
      name: "a default container that a CSV's pod lacks",
      yaml: csv({}, { 'kubectl.kubernetes.io/default-container': 'main' }),
      expect: [{ message: 'value', mentions: ['"manager"'] }],
    },
    {
      name: "Keelson's keys swapped",
      yaml: deployment({ 'keelson.dev/loosened-because': 'it must' }, { 'keelson.dev/selinux-policy': 'off' }),
      expect: [{ message: 'place' }, { message: 'place' }],
    },
  ],
});
