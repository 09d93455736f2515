import { testRule } from '@keelson/engine';
import { denied } from '../src/rules/denied';
import { missingPolicy } from '../src/rules/missing-policy';
import { installing, podMounting, stream } from './selinux-input';

const target = 'openshift@4.18';
const BARE = '(block rte (type process))';
const READS_LOGS = '(block rte (type process) (allow process container_log_t (file (read))))';

const inPool = (pool: string, cil = BARE): object => ({
  ...installing(cil),
  metadata: { name: `51-${pool}`, labels: { 'machineconfiguration.openshift.io/role': pool } },
});
const daemonSet = (spec: object): object => ({
  apiVersion: 'apps/v1',
  kind: 'DaemonSet',
  metadata: { name: 'agent' },
  spec: { template: podMounting('/var/log/pods', { type: 'rte.process', mount: { readOnly: true }, spec }) },
});
const on = (role: string): object => daemonSet({ nodeSelector: { [`node-role.kubernetes.io/${role}`]: '' } });
const everywhere = daemonSet({ tolerations: [{ operator: 'Exists' }] });

testRule(missingPolicy, {
  valid: Object.entries({
    'its own pool': stream(on('cnf'), inPool('cnf')),
    'a custom pool, which inherits from worker': stream(on('cnf'), inPool('worker')),
    'a pod that names no pool': stream(daemonSet({}), inPool('cnf')),
    'every node, with both pools': stream(everywhere, inPool('worker'), inPool('master')),
  }).map(([name, yaml]) => ({ name, yaml, target, unchecked: 0 })),
  invalid: (
    [
      ['another custom pool', stream(on('cnf'), inPool('hpc')), 'warning'],
      ['the control plane', stream(on('control-plane'), inPool('worker')), 'error'],
      ['every node, with worker alone', stream(everywhere, inPool('worker')), 'error'],
    ] as const
  ).map(([name, yaml, severity]) => ({ name, yaml, target, expect: [{ message: 'otherPool', severity }] })),
});

const modules = [inPool('cnf'), inPool('hpc', READS_LOGS)];

testRule(denied, {
  valid: [{ name: "its pool's module allows it", yaml: stream(on('hpc'), ...modules), target, unchecked: 0 }],
  invalid: [
    { name: "only another pool's does", yaml: stream(on('cnf'), ...modules), target, expect: [{ message: 'denied' }] },
  ],
});
