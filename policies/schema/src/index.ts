import type { Rule } from '@keelson/engine';

export const schemaRules: Rule[] = [];
