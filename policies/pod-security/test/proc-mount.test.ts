import { testRule } from '@keelson/engine';
import { examplePod } from '../src/example-pod';
import { procMount } from '../src/rules/proc-mount';

testRule(procMount, {
  valid: [{ name: 'the default', yaml: examplePod({ container: 'securityContext: { procMount: Default }' }) }],
  invalid: [
    {
      name: 'a pod in a user namespace',
      yaml: examplePod({ spec: 'hostUsers: false', container: 'securityContext: { procMount: Unmasked }' }),
      target: 'kubernetes@1.35',
      expect: [{ message: 'unset', path: 'spec.containers[0].securityContext.procMount' }],
    },
  ],
});
