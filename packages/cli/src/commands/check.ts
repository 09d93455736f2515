import type { Command } from 'commander';
import { declareCheck } from '../declare-check';

export function addCheck(program: Command): void {
  declareCheck(program, async (paths, flags) => (await import('../run-check')).runCheck(paths, flags));
}
