import { controlRule } from '../control-rule';
import { examplePod } from '../example-pod';

export const seccomp = controlRule('seccomp', {
  summary: 'a container runs with no seccomp profile',
  description:
    'With no profile, a container can make every system call. Baseline forbids `Unconfined`. Restricted also asks ' +
    'for a profile on the pod or on every container.',
  remedy: 'set securityContext.seccompProfile.type to RuntimeDefault on the pod',
  example: {
    bad: examplePod(),
    good: examplePod({ spec: 'securityContext: { seccompProfile: { type: RuntimeDefault } }' }),
  },
});
