export * from './build-index';
export * from './check';
export * from './input';
export * from './object-index';
export * from './report';
export * from './rule';
export * from './test-rule';
