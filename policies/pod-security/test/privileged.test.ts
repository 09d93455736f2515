import { testRule } from '@keelson/engine';
import { examplePod } from '../src/example-pod';
import { privileged } from '../src/rules/privileged';

testRule(privileged, {
  valid: [{ name: 'an explicit false', yaml: examplePod({ container: 'securityContext: { privileged: false }' }) }],
  invalid: [
    {
      name: 'an init container',
      yaml: examplePod({ spec: 'initContainers: [{ name: setup, securityContext: { privileged: true } }]' }),
      expect: [{ message: 'unset', path: 'spec.initContainers[0].securityContext.privileged' }],
    },
  ],
});
