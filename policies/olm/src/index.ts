import type { Rule } from '@keelson/engine';

export const olmRules: readonly Rule[] = [];
