export * from './check-paths';
export * from './gate';
export * from './settle';
