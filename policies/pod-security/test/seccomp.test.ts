import { testRule } from '@keelson/engine';
import { examplePod } from '../src/example-pod';
import { seccomp } from '../src/rules/seccomp';

testRule(seccomp, {
  valid: [
    {
      name: 'a local profile on every container',
      yaml: examplePod({
        container: 'securityContext: { seccompProfile: { type: Localhost, localhostProfile: agent.json } }',
      }),
    },
  ],
  invalid: [
    {
      name: 'no profile',
      yaml: examplePod(),
      expect: [{ message: 'unset', path: 'spec.securityContext.seccompProfile.type' }],
    },
    {
      name: 'a container that overrides the pod',
      yaml: examplePod({
        spec: 'securityContext: { seccompProfile: { type: RuntimeDefault } }',
        container: 'securityContext: { seccompProfile: { type: Unconfined } }',
      }),
      expect: [{ message: 'unset', path: 'spec.containers[0].securityContext.seccompProfile.type' }],
    },
  ],
});
