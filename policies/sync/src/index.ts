import type { Rule } from '@keelson/engine';
import { order } from './rules/order';

export const syncRules: readonly Rule[] = [order];
