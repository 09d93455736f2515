export * from './audit';
export * from './import';
