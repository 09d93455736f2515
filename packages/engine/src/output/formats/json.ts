import type { Report } from '../../report';
import { harmlessJson } from '../terminal';

export function formatJson({
  findings,
  unchecked,
  problems,
  notes,
  summary,
  changes,
}: Report & { readonly changes?: unknown }): string {
  return harmlessJson({ version: 1, findings, unchecked, problems, notes, summary, changes });
}
