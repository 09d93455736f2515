import { testRule } from '@keelson/engine';
import { examplePod } from '../src/example-pod';
import { runAsUser } from '../src/rules/run-as-user';

testRule(runAsUser, {
  valid: [
    { name: 'no user', yaml: examplePod() },
    {
      name: 'root in a user namespace from v1.35',
      yaml: examplePod({ spec: 'hostUsers: false', container: 'securityContext: { runAsUser: 0 }' }),
      target: 'kubernetes@1.35',
    },
  ],
  invalid: [
    {
      name: 'a container',
      yaml: examplePod({ container: 'securityContext: { runAsUser: 0 }' }),
      expect: [{ message: 'unset', path: 'spec.containers[0].securityContext.runAsUser' }],
    },
  ],
});
