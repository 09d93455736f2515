import type { Rule } from '@keelson/engine';
import { missingPermission } from './rules/missing-permission';
import { unknownRole } from './rules/unknown-role';

export const rbacRules: Rule[] = [missingPermission, unknownRole];
