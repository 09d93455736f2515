import { fails, type Gate, type Report } from '@keelson/engine';
import { EXIT, type ExitCode } from './exit';

export function exitCodeOf(gate: Gate, reports: readonly Report[]): ExitCode {
  if (reports.some(({ problems }) => problems.length > 0)) return EXIT.failed;
  return reports.some((report) => fails(gate, report)) ? EXIT.found : EXIT.passed;
}
