import type { Rule } from '@keelson/engine';
import { podSecurityRules } from '@keelson/policy-pod-security';
import { rbacRules } from '@keelson/policy-rbac';

export const builtInRules: readonly Rule[] = [...rbacRules, ...podSecurityRules];
