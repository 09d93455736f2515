export type { PodSecurityControl, PodSecurityViolation } from './pod-security/control';
export * from './pod-security/evaluate';
export * from './pod-security/levels';
