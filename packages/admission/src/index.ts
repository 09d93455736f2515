export type { PodSecurityControl, PodSecurityViolation } from './pod-security/control';
export * from './pod-security/evaluate';
export * from './pod-security/levels';
export { decodingFaults } from './schema/built-in';
export { validateCrd } from './schema/crd';
export { validateCustomResource } from './schema/custom-resource';
export type { SchemaFault, SchemaVerdict } from './schema/faults';
