import { ensure } from '@keelson/kube';
import type { Finding, Report } from '../../report';
import type { Place } from '../../rule';
import { counted, harmless } from '../terminal';
import type { FormatOptions } from './formatter';

const COLOURS = { error: 31, warning: 33, unchecked: 36, faint: 2 };
/** Minified JSON is one long line, of which only the part near the finding is shown. */
const EXCERPT = { before: 60, after: 100 };

type Paint = (colour: keyof typeof COLOURS, text: string) => string;

export function formatText(report: Report, { colour, textOf }: FormatOptions): string {
  const paint: Paint = (name, text) => (colour ? `\x1b[${COLOURS[name]}m${text}\x1b[0m` : text);
  const sources = new Map<string, string[] | undefined>();
  const findings = report.findings.flatMap((finding) => {
    const lines = ensure(sources, finding.file, () => textOf(finding.file)?.split(/\r?\n/));
    return [...describeFinding(finding, lines?.[finding.line - 1], paint), ''];
  });
  const unchecked = report.unchecked.map((item) => {
    const where = `${item.count === 1 ? 'at' : `${item.count} times, first at`} ${formatPlace(item)}`;
    return `${paint('unchecked', 'unchecked')} ${harmless(`${item.rule}: ${item.reason}`)} (${where})`;
  });
  const notes = report.notes.map((note) => `note: ${harmless(note)}`);
  return [...findings, ...unchecked, ...notes, summarise(report), ''].join('\n');
}

function describeFinding(finding: Finding, sourceLine: string | undefined, paint: Paint): string[] {
  const { severity, object, workload, path, related, construct } = finding;
  const name = object && `${object.kind} ${object.namespace ? `${object.namespace}/` : ''}${object.name}`;
  const details = {
    in: [name, workload && `workload ${workload}`, path].filter(Boolean).join(', '),
    construct,
    see: related && formatPlace(related),
    fix: finding.fix,
  };
  return [
    `${formatPlace(finding)}: ${paint(severity, severity)}: ${harmless(finding.message)} [${harmless(finding.rule)}]`,
    ...(sourceLine === undefined ? [] : excerpt(sourceLine, finding).map((line) => paint('faint', line))),
    ...Object.entries(details).flatMap(([label, text]) => (text ? `  ${label}: ${harmless(text)}` : [])),
  ];
}

function excerpt(source: string, { line, column }: Place): string[] {
  const shown = (from: number, to: number): string => harmless(source.slice(from, to).replaceAll('\t', ' '));
  const at = column - 1;
  const before = (at > EXCERPT.before ? '…' : '') + shown(Math.max(0, at - EXCERPT.before), at);
  const after = shown(at, at + EXCERPT.after) + (source.length > at + EXCERPT.after ? '…' : '');
  return [`  ${line} | ${before}${after}`, `  ${' '.repeat(String(line).length)} | ${' '.repeat(before.length)}^`];
}

function formatPlace({ file, line, column }: Place): string {
  return `${harmless(file)}:${line}:${column}`;
}

function summarise({ summary, problems }: Report): string {
  const counts = [
    counted(summary.errors, 'error'),
    counted(summary.warnings, 'warning'),
    summary.waived > 0 && `${summary.waived} waived`,
    summary.unchecked > 0 && `${summary.unchecked} unchecked`,
  ];
  const parts = [
    `${counts.filter(Boolean).join(', ')} in ${counted(summary.objects, 'object')} from ${counted(summary.files, 'file')}`,
    summary.skipped > 0 && `${counted(summary.skipped, 'other file')} skipped`,
    problems.length > 0 && 'the check is incomplete',
  ];
  return parts.filter(Boolean).join('; ');
}
