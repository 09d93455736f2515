import { defineToggle } from 'keelson';

export const exporterPolicy = defineToggle({
  key: 'config.node.openshift-kni.io/selinux-policy',
  values: ['builtin', 'custom'],
  default: 'builtin',
  readAt: { kinds: ['NUMAResourcesOperator'], path: 'spec.nodeGroups[].annotations' },
  deprecated: {
    value: 'custom',
    since: 'openshift@4.18',
    message: 'the built-in policy is enough; removal is planned for 4.24',
  },
  cost: "adds or deletes the pool's MachineConfig, which reboots each of its nodes",
});
