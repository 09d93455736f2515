import { testRule } from '@keelson/engine';
import { missingPolicy } from '../src/rules/missing-policy';
import { installing, podMounting, sccSetting, stream } from './selinux-input';

const target = 'openshift@4.18';
const CIL = '(block rte (type process))';
const runningAs = (type: string, context?: object): object => podMounting('/sys', { type, context });
const pod = runningAs('rte.process');
const script = {
  path: '/usr/local/bin/load',
  contents: { source: 'data:,semodule%20-X%20300%20-i%20/etc/selinux/rte.cil' },
};
const profile = {
  apiVersion: 'security-profiles-operator.x-k8s.io/v1alpha2',
  kind: 'SelinuxProfile',
  metadata: { name: 'rte' },
};
const csv = {
  apiVersion: 'operators.coreos.com/v1alpha1',
  kind: 'ClusterServiceVersion',
  metadata: { name: 'rte.v1.0.0' },
  spec: { install: { strategy: 'deployment', spec: { deployments: [{ name: 'rte', spec: { template: pod } }] } } },
};

testRule(missingPolicy, {
  valid: [
    { name: 'anything on Kubernetes', yaml: stream(pod), unchecked: 0 },
    ...Object.entries({
      'a built-in type': stream(runningAs('container_logreader_t')),
      'a privileged container': stream(runningAs('rte.process', { privileged: true })),
      'a loaded module': stream(pod, installing(CIL)),
      'a module that a script loads': stream(pod, installing(CIL, { command: script.path, files: [script] })),
      'a module that a pattern loads': stream(
        pod,
        installing(CIL, { command: "sh -c 'semodule -i /etc/selinux/*.cil'" }),
      ),
      'a SelinuxProfile': stream(pod, profile),
    }).map(([name, yaml]) => ({ name, yaml, target, unchecked: 0 })),
    ...Object.entries({
      'a binary module': stream(pod, installing('', { command: 'semodule -i /etc/rte.pp' })),
      'an inherited type': stream(pod, installing('(block rte (blockinherit container))')),
      'a remote file': stream(pod, installing('', { contents: { source: 'https://files.example/rte.cil' } })),
    }).map(([name, yaml]) => ({ name: `${name}, as unchecked`, yaml, target, unchecked: 1 })),
  ],
  invalid: [
    { name: 'no MachineConfig', yaml: stream(pod), target, expect: [{ message: 'missing', severity: 'error' }] },
    {
      name: "an SCC's type, once for all its pods",
      yaml: stream(
        podMounting('/sys'),
        { ...podMounting('/sys'), metadata: { name: 'second' } },
        sccSetting('rte.process'),
      ),
      target,
      expect: [{ message: 'missing', path: 'seLinuxContext.seLinuxOptions.type' }],
    },
    {
      name: 'a misspelt built-in type',
      yaml: stream(runningAs('container_logreder_t')),
      target,
      expect: [{ message: 'missing', severity: 'error', mentions: ['container_logreader_t'] }],
    },
    {
      name: 'a type that the node may have',
      yaml: stream(runningAs('virtd_lxc_t')),
      target,
      expect: [{ message: 'missing', severity: 'warning' }],
    },
    {
      name: 'a file that no unit loads',
      yaml: stream(pod, installing(CIL, { command: 'true' })),
      target,
      expect: [{ message: 'notLoaded' }],
    },
    {
      name: 'a disabled unit',
      yaml: stream(pod, installing(CIL, { enabled: false })),
      target,
      expect: [{ message: 'notLoaded' }],
    },
    {
      name: 'a bundle',
      yaml: { 'bundle/manifests/rte.clusterserviceversion.yaml': stream(csv) },
      target,
      expect: [{ message: 'missing', severity: 'warning' }],
    },
  ],
});
