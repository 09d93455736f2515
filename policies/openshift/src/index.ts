import type { Rule } from '@keelson/engine';
import { noMatch } from './rules/no-match';
import { annotationsIgnored } from './rules/annotations-ignored';

export const openshiftRules: readonly Rule[] = [noMatch, annotationsIgnored];
