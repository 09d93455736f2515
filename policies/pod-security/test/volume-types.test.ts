import { testRule } from '@keelson/engine';
import { examplePod } from '../src/example-pod';
import { volumeTypes } from '../src/rules/volume-types';

testRule(volumeTypes, {
  valid: [
    { name: 'a volume with no source, which is an emptyDir', yaml: examplePod({ spec: 'volumes: [{ name: tmp }]' }) },
    {
      name: 'a hostPath, which has a rule of its own',
      yaml: examplePod({ spec: 'volumes: [{ name: root, hostPath: { path: / } }]' }),
    },
  ],
  invalid: [
    {
      name: 'a gitRepo',
      yaml: examplePod({ spec: 'volumes: [{ name: code, gitRepo: { repository: code } }]' }),
      expect: [{ message: 'unset', path: 'spec.volumes[0].gitRepo' }],
    },
  ],
});
