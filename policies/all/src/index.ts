import type { Rule } from '@keelson/engine';
import { olmRules } from '@keelson/policy-olm';
import { openshiftRules } from '@keelson/policy-openshift';
import { podSecurityRules } from '@keelson/policy-pod-security';
import { rbacRules } from '@keelson/policy-rbac';
import { schemaRules } from '@keelson/policy-schema';

export const builtInRules: readonly Rule[] = [
  ...schemaRules,
  ...rbacRules,
  ...podSecurityRules,
  ...openshiftRules,
  ...olmRules,
];
