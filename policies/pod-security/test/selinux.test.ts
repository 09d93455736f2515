import { testRule } from '@keelson/engine';
import { examplePod } from '../src/example-pod';
import { selinux } from '../src/rules/selinux';

testRule(selinux, {
  valid: [
    { name: 'a level', yaml: examplePod({ spec: 'securityContext: { seLinuxOptions: { level: "s0:c1,c2" } }' }) },
    {
      name: 'container_engine_t from v1.31',
      yaml: examplePod({ container: 'securityContext: { seLinuxOptions: { type: container_engine_t } }' }),
      target: 'kubernetes@1.31',
    },
  ],
  invalid: [
    {
      name: 'a user and a role',
      yaml: examplePod({ container: 'securityContext: { seLinuxOptions: { user: system_u, role: system_r } }' }),
      expect: [
        { message: 'unset', path: 'spec.containers[0].securityContext.seLinuxOptions.user' },
        { message: 'unset', path: 'spec.containers[0].securityContext.seLinuxOptions.role' },
      ],
    },
    {
      name: 'container_engine_t before v1.31',
      yaml: examplePod({ container: 'securityContext: { seLinuxOptions: { type: container_engine_t } }' }),
      target: 'kubernetes@1.30',
      expect: [{ message: 'unset', path: 'spec.containers[0].securityContext.seLinuxOptions.type' }],
    },
  ],
});
