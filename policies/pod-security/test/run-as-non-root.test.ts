import { testRule } from '@keelson/engine';
import { examplePod } from '../src/example-pod';
import { runAsNonRoot } from '../src/rules/run-as-non-root';

testRule(runAsNonRoot, {
  valid: [
    {
      name: 'the setting on every container',
      yaml: examplePod({ container: 'securityContext: { runAsNonRoot: true }' }),
    },
    { name: 'a user namespace from v1.35', yaml: examplePod({ spec: 'hostUsers: false' }), target: 'kubernetes@1.35' },
  ],
  invalid: [
    {
      name: 'a container that overrides the pod',
      yaml: examplePod({
        spec: 'securityContext: { runAsNonRoot: true }',
        container: 'securityContext: { runAsNonRoot: false }',
      }),
      expect: [{ message: 'unset', path: 'spec.containers[0].securityContext.runAsNonRoot' }],
    },
    {
      name: 'a pod that says false, though its container says true',
      yaml: examplePod({
        spec: 'securityContext: { runAsNonRoot: false }',
        container: 'securityContext: { runAsNonRoot: true }',
      }),
      expect: [{ message: 'unset', path: 'spec.securityContext.runAsNonRoot' }],
    },
    {
      name: 'a user namespace before v1.35',
      yaml: examplePod({ spec: 'hostUsers: false' }),
      target: 'kubernetes@1.34',
      expect: [{ message: 'unset', path: 'spec.securityContext.runAsNonRoot' }],
    },
  ],
});
