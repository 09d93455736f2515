import { type Crd, host, NodeAgent, type Operator, ServiceAccount, use } from 'keelson';
import { exporterPolicy } from './toggles';

export const IMAGE = 'quay.io/openshift-kni/numaresources-operator:4.18.0';

/** The nodes of one MachineConfigPool, as the operator's custom resource lists them. */
export interface NodeGroup {
  readonly poolName: string;
  readonly annotations?: Readonly<Record<string, string>>;
}

/** The resource topology exporter: one DaemonSet for each node group, under one account. */
export function addExporters(
  operator: Operator,
  topologies: Crd,
  groups: readonly NodeGroup[],
): [ServiceAccount, ...NodeAgent[]] {
  const account = new ServiceAccount(operator, 'rte', {
    uses: [
      use.createOrUpdate(topologies, { why: "publishes its node's zones" }),
      use.list(topologies),
      use.watch('nodes'),
      use.get('pods', { why: 'finds its own pod' }),
      use.updateStatus('pods', { why: 'sets its readiness gates' }),
    ],
  });
  const exporters = groups.map(
    ({ poolName, annotations }) =>
      new NodeAgent(operator, `numaresourcesoperator-${poolName}`, {
        account,
        image: IMAGE,
        containerName: 'resource-topology-exporter',
        command: ['/bin/resource-topology-exporter'],
        args: ['--sysfs=/host-sys', '--podresources-socket=unix:///host-podresources/kubelet.sock'],
        env: { NODE_NAME: { fieldRef: { fieldPath: 'spec.nodeName' } } },
        nodeGroup: poolName,
        nodeSelector: { [`node-role.kubernetes.io/${poolName}`]: '' },
        pod: { readinessGates: [{ conditionType: 'PodresourcesFetched' }, { conditionType: 'NodeTopologyUpdated' }] },
        host: [
          host.podResourcesSocket({ mountPath: '/host-podresources', why: 'reads CPU and device assignments' }),
          host.sysfs({ mountPath: '/host-sys', why: 'reads the NUMA layout' }),
        ],
        selinux: { module: 'rte', policy: exporterPolicy.valueFor(operator, { nodeGroup: poolName, annotations }) },
      }),
  );
  return [account, ...exporters];
}
