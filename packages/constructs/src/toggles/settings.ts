import { isRecord, type Problem } from '@keelson/kube';

/** One value for every node group, or a value for each. */
export type ToggleSetting =
  | string
  | {
      /** For the groups not listed. Default: the next level decides. */
      readonly default?: string;
      readonly nodeGroups: Readonly<Record<string, string>>;
    };

/** By the toggle's key. */
export type ToggleSettings = Readonly<Record<string, ToggleSetting>>;

/** One value that somebody set. */
export interface Setting {
  readonly key: string;
  readonly nodeGroup?: string;
  readonly value: unknown;
}

/** A place to set toggles. It outranks all that the levels below it say, about single node groups too. */
export interface Level {
  readonly name: string;
  /** Context takes short keys, and holds other things than toggles. */
  readonly isContext: boolean;
  readonly settings: readonly Setting[];
  readonly problems: readonly Problem[];
}

export function contextLevel(name: string, context: Readonly<Record<string, unknown>> = {}): Level {
  const settings = Object.entries(context).map(([written, value]) => {
    const at = written.indexOf('@');
    return at < 0 ? { key: written, value } : { key: written.slice(0, at), nodeGroup: written.slice(at + 1), value };
  });
  return { name, isContext: true, settings, problems: [] };
}

export function togglesLevel(name: string, toggles: ToggleSettings = {}): Level {
  const settings: Setting[] = [];
  const problems: Problem[] = [];
  const fix = "write it like { KEY: 'a' } or { KEY: { default: 'a', nodeGroups: { GROUP: 'b' } } }";
  if (!isRecord(toggles)) problems.push({ message: `${name} are ${JSON.stringify(toggles)}`, fix });
  for (const [key, setting] of Object.entries<unknown>(isRecord(toggles) ? toggles : {})) {
    if (!isRecord(setting)) {
      settings.push({ key, value: setting });
      continue;
    }
    const { default: value, nodeGroups = {}, ...unknown } = setting;
    if (!isRecord(nodeGroups) || Object.keys(unknown).length > 0) {
      problems.push({ message: `${key} is ${JSON.stringify(setting)} in ${name}`, fix });
      continue;
    }
    settings.push({ key, value });
    for (const [nodeGroup, value] of Object.entries(nodeGroups)) settings.push({ key, nodeGroup, value });
  }
  return { name, isContext: false, settings: settings.filter(({ value }) => value !== undefined), problems };
}

/** The part after the slash. */
export function shortKeyOf(key: string): string {
  return key.slice(key.indexOf('/') + 1);
}

/** What a level says about a toggle, with the full key ahead of the short one. */
export function settingsFor(level: Level, key: string): Setting[] {
  const keys = level.isContext ? [...new Set([key, shortKeyOf(key)])] : [key];
  return keys.flatMap((spelling) => level.settings.filter((setting) => setting.key === spelling));
}
