import { testRule } from '@keelson/engine';
import { examplePod } from '../src/example-pod';
import { hostNamespaces } from '../src/rules/host-namespaces';

testRule(hostNamespaces, {
  valid: [{ name: 'an explicit false', yaml: examplePod({ spec: 'hostPID: false' }) }],
  invalid: [
    {
      name: 'hostPID',
      yaml: examplePod({ spec: 'hostPID: true' }),
      expect: [{ message: 'unset', path: 'spec.hostPID' }],
    },
    {
      name: 'hostIPC',
      yaml: examplePod({ spec: 'hostIPC: true' }),
      expect: [{ message: 'unset', path: 'spec.hostIPC' }],
    },
  ],
});
