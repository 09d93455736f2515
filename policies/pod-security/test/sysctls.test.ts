import { testRule } from '@keelson/engine';
import { examplePod } from '../src/example-pod';
import { sysctls } from '../src/rules/sysctls';

testRule(sysctls, {
  valid: [
    {
      name: 'tcp_rmem from v1.32',
      yaml: examplePod({ spec: 'securityContext: { sysctls: [{ name: net.ipv4.tcp_rmem, value: "1" }] }' }),
      target: 'kubernetes@1.32',
    },
  ],
  invalid: [
    {
      name: 'tcp_rmem before v1.32',
      yaml: examplePod({ spec: 'securityContext: { sysctls: [{ name: net.ipv4.tcp_rmem, value: "1" }] }' }),
      target: 'kubernetes@1.31',
      expect: [{ message: 'unset', path: 'spec.securityContext.sysctls[0].name' }],
    },
  ],
});
