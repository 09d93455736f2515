import { testRule } from '@keelson/engine';
import { examplePod } from '../src/example-pod';
import { privilegeEscalation } from '../src/rules/privilege-escalation';

testRule(privilegeEscalation, {
  valid: [{ name: 'a Windows pod', yaml: examplePod({ spec: 'os: { name: windows }' }) }],
  invalid: [
    {
      name: 'an explicit true',
      yaml: examplePod({ container: 'securityContext: { allowPrivilegeEscalation: true }' }),
      expect: [{ message: 'unset', path: 'spec.containers[0].securityContext.allowPrivilegeEscalation' }],
    },
    {
      name: 'init and ephemeral containers',
      yaml: examplePod({
        spec: 'initContainers: [{ name: a }]\n  ephemeralContainers: [{ name: b }]',
        container: 'securityContext: { allowPrivilegeEscalation: false }',
      }),
      expect: [
        { message: 'unset', path: 'spec.initContainers[0].securityContext.allowPrivilegeEscalation' },
        { message: 'unset', path: 'spec.ephemeralContainers[0].securityContext.allowPrivilegeEscalation' },
      ],
    },
  ],
});
