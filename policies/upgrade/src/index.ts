import type { Rule } from '@keelson/engine';

export const upgradeRules: readonly Rule[] = [];
