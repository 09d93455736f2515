import type { Rule } from '@keelson/engine';

export const syncRules: readonly Rule[] = [];
