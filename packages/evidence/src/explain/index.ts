export { describeLogExplanation } from './describe';
export { explainLog, type LogExplanation, type LogFinding } from './explain-log';
