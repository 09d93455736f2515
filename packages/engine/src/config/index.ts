export * from './define-config';
export * from './load-config';
export { configJsonSchema } from './schema';
export { selectRules } from './select-rules';
export { loadApp } from './load-apps';
