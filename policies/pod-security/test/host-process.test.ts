import { testRule } from '@keelson/engine';
import { examplePod } from '../src/example-pod';
import { hostProcess } from '../src/rules/host-process';

testRule(hostProcess, {
  valid: [
    {
      name: 'an explicit false',
      yaml: examplePod({ spec: 'securityContext: { windowsOptions: { hostProcess: false } }' }),
    },
  ],
  invalid: [
    {
      name: 'a container',
      yaml: examplePod({ container: 'securityContext: { windowsOptions: { hostProcess: true } }' }),
      expect: [{ message: 'unset', path: 'spec.containers[0].securityContext.windowsOptions.hostProcess' }],
    },
  ],
});
