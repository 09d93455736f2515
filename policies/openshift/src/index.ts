import type { Rule } from '@keelson/engine';
import { noMatch } from './rules/no-match';
import { annotationsIgnored } from './rules/annotations-ignored';
import { denied } from './rules/denied';
import { missingPolicy } from './rules/missing-policy';

export const openshiftRules: readonly Rule[] = [noMatch, annotationsIgnored, denied, missingPolicy];
