export * from './audit';
export * from './import';
export * from './explain';
