import type { Report } from '../report';
import type { Rule } from '../rule';
import { checkSet, type ManifestSet, setOfPaths } from '../synth/manifest-set';
import { type Gate, type GateFlags, openGate } from './gate';
import { settleReport } from './settle';

export interface CheckedPaths {
  readonly gate: Gate;
  readonly set: ManifestSet;
  readonly report: Report;
}

/** From the flags and the configuration to the final report on files, folders and `-`. */
export async function checkPaths(
  builtIn: readonly Rule[],
  paths: readonly string[],
  flags: GateFlags,
): Promise<CheckedPaths> {
  const gate = await openGate(builtIn, flags);
  const set = setOfPaths(paths, { ...gate.options, ...gate.pathOptions, findsVariantUsage: flags.usage === undefined });
  return { gate, set, report: settleReport(gate, checkSet(set, gate.rules)) };
}
