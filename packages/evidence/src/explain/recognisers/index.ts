import type { Recogniser } from '../recogniser';
import { escalation } from './escalation';
import { forbidden } from './forbidden';
import { missingRole } from './missing-role';
import { ownerReference } from './owner-reference';
import { podSecurity } from './pod-security';
import { scc } from './scc';
import { selinux } from './selinux';
import { terminatingNamespace } from './terminating-namespace';
import { validation } from './validation';

/** On one line, a missing role comes before the refusal that it causes. */
export const RECOGNISERS: readonly Recogniser[] = [
  missingRole,
  forbidden,
  ownerReference,
  escalation,
  podSecurity,
  scc,
  selinux,
  validation,
  terminatingNamespace,
];
