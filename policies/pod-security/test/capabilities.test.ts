import { testRule } from '@keelson/engine';
import { examplePod } from '../src/example-pod';
import { capabilities } from '../src/rules/capabilities';

testRule(capabilities, {
  valid: [
    {
      name: 'NET_BIND_SERVICE added back',
      yaml: examplePod({ container: 'securityContext: { capabilities: { drop: [ALL], add: [NET_BIND_SERVICE] } }' }),
    },
    { name: 'a Windows pod', yaml: examplePod({ spec: 'os: { name: windows }' }) },
  ],
  invalid: [
    {
      name: '"all" in lower case',
      yaml: examplePod({ container: 'securityContext: { capabilities: { drop: [all] } }' }),
      expect: [{ message: 'unset', path: 'spec.containers[0].securityContext.capabilities.drop' }],
    },
    {
      name: 'the one added capability that is forbidden',
      yaml: examplePod({
        container: 'securityContext: { capabilities: { drop: [ALL], add: [NET_BIND_SERVICE, CHOWN] } }',
      }),
      expect: [{ message: 'unset', path: 'spec.containers[0].securityContext.capabilities.add[1]' }],
    },
  ],
});
