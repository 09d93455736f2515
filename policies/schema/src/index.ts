import type { Rule } from '@keelson/engine';
import { duplicateKey } from './rules/duplicate-key';
import { duplicateObject } from './rules/duplicate-object';
import { emptySelector } from './rules/empty-selector';
import { missingReference } from './rules/missing-reference';
import { invalid } from './rules/invalid';
import { removedApi } from './rules/removed-api';

export const schemaRules: Rule[] = [
  duplicateKey,
  duplicateObject,
  emptySelector,
  missingReference,
  invalid,
  removedApi,
];
