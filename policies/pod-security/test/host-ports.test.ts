import { testRule } from '@keelson/engine';
import { examplePod } from '../src/example-pod';
import { hostPorts } from '../src/rules/host-ports';

testRule(hostPorts, {
  valid: [{ name: 'host port 0', yaml: examplePod({ container: 'ports: [{ containerPort: 80, hostPort: 0 }]' }) }],
  invalid: [
    {
      name: 'a host port',
      yaml: examplePod({ container: 'ports: [{ containerPort: 80, hostPort: 80 }]' }),
      expect: [{ message: 'unset', path: 'spec.containers[0].ports[0].hostPort' }],
    },
    {
      name: "a container port on the host's network",
      yaml: examplePod({ spec: 'hostNetwork: true', container: 'ports: [{ containerPort: 80 }]' }),
      expect: [{ message: 'unset', path: 'spec.containers[0].ports[0].containerPort' }],
    },
  ],
});
