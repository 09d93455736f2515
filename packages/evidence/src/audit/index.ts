export { audit, type AuditReport } from './audit';
export { describeAudit } from './describe';
