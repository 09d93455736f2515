import { testRule } from '@keelson/engine';
import { examplePod } from '../src/example-pod';
import { apparmor } from '../src/rules/apparmor';

testRule(apparmor, {
  valid: [
    {
      name: 'a local profile in the annotation',
      yaml: examplePod({
        metadata: 'annotations: { container.apparmor.security.beta.kubernetes.io/agent: localhost/agent }',
      }),
    },
  ],
  invalid: [
    {
      name: 'an unconfined pod',
      yaml: examplePod({ spec: 'securityContext: { appArmorProfile: { type: Unconfined } }' }),
      expect: [{ message: 'unset', path: 'spec.securityContext.appArmorProfile.type' }],
    },
    {
      name: 'an unconfined annotation',
      yaml: examplePod({
        metadata: 'annotations: { container.apparmor.security.beta.kubernetes.io/agent: unconfined }',
      }),
      expect: [
        { message: 'unset', path: 'metadata.annotations["container.apparmor.security.beta.kubernetes.io/agent"]' },
      ],
    },
  ],
});
