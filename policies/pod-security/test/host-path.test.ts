import { testRule } from '@keelson/engine';
import { examplePod } from '../src/example-pod';
import { hostPath } from '../src/rules/host-path';

testRule(hostPath, {
  valid: [{ name: 'a null hostPath', yaml: examplePod({ spec: 'volumes: [{ name: logs, hostPath: null }]' }) }],
  invalid: [
    {
      name: 'a volume that nothing mounts',
      yaml: examplePod({ spec: 'volumes: [{ name: tmp }, { name: root, hostPath: { path: / } }]' }),
      expect: [{ message: 'unset', path: 'spec.volumes[1].hostPath' }],
    },
  ],
});
