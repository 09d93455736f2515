import { controlRule } from '../control-rule';
import { examplePod } from '../example-pod';

export const procMount = controlRule('proc-mount', {
  summary: 'a container unmasks /proc',
  description:
    'The runtime hides the parts of `/proc` that reveal or change the kernel. Baseline forbids unmasking them, ' +
    'except from v1.35 in a pod with `hostUsers: false`. Restricted always forbids it.',
  remedy: 'remove securityContext.procMount',
  example: {
    bad: examplePod({ container: 'securityContext: { procMount: Unmasked }' }),
    good: examplePod(),
  },
});
