export { mergeRules, rulesFor } from './merge';
export { namespacesOf, type Need, type NeedScope, needsOf } from './needs';
export * from './policy-rule';
export * from './rbac';
export { isAggregated, RBAC_GROUP } from './roles';
export * from './usage';
export { formatUsage, parseUsage } from './usage-file';
export { usageJsonSchema } from './usage-schema';
export { problemsWithScope, problemsWithUse } from './use-problems';
