import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { didYouMean, InputError, isRecord, type Problem, readTextFile, readYaml } from '@keelson/kube';
import { shownPath } from '../output/shown-path';
import type { Config } from './define-config';
import { loadDefaultExport } from './load-module';

const CONFIG_NAMES = ['ts', 'js', 'mjs', 'yaml'].map((extension) => `keelson.config.${extension}`);

/** A configuration with its defaults filled in and its paths made absolute. */
export interface Project {
  readonly root: string;
  readonly apps: readonly string[];
  readonly out: string;
}

/** Reads `file`, or the configuration in the working folder. With neither, every setting has its default. */
export async function loadConfig(file = findConfig()): Promise<Project> {
  const config = file === undefined ? undefined : validate(await readConfig(resolve(file)), shownPath(file));
  const root = resolve(file === undefined ? '.' : dirname(file));
  return { root, apps: [config?.apps ?? 'apps/*'].flat(), out: resolve(root, config?.out ?? 'snapshots') };
}

function findConfig(): string | undefined {
  const found = CONFIG_NAMES.filter((name) => existsSync(name));
  if (found.length <= 1) return found[0];
  throw new InputError({
    message: `found more than one configuration: ${found.join(', ')}`,
    fix: 'remove all but one, or choose with --config',
  });
}

async function readConfig(file: string): Promise<unknown> {
  const where = shownPath(file);
  if (!existsSync(file)) throw new InputError({ where, message: 'no such file', fix: 'check the path of --config' });
  if (/\.[cm]?[jt]s$/.test(file)) return loadDefaultExport(file);
  const documents = readYaml(readTextFile(file), where);
  if (documents.length > 1) {
    throw new InputError({ where, message: `holds ${documents.length} documents`, fix: 'join them into one' });
  }
  return documents[0]?.value;
}

function validate(value: unknown, where: string): Config {
  if (!isRecord(value)) {
    throw new InputError({ where, message: 'holds no configuration', fix: 'give it at least { version: 1 }' });
  }
  const { z } = require('zod') as typeof import('zod');
  const text = (error: string): import('zod').ZodString => z.string(error).min(1, error);
  const globs = 'a glob or a list of globs';
  const schema = z.strictObject({
    version: z.literal(1, '1'),
    apps: z.union([text(globs), z.array(text(globs)).min(1, globs)], globs).optional(),
    out: text('the path of a folder').optional(),
  });
  const result = schema.safeParse({ ...value }, { reportInput: true });
  if (result.success) return result.data;

  const known = Object.keys(schema.shape);
  const problems = result.error.issues.flatMap((issue): Problem[] => {
    if (issue.code === 'unrecognized_keys') {
      const fix = `the settings are ${known.join(', ')}`;
      return issue.keys.map((key) => ({ where, message: `unknown setting "${key}"${didYouMean(key, known)}`, fix }));
    }
    const received = JSON.stringify(issue.input) ?? 'missing';
    return [{ where, message: `${issue.path.join('.')} is ${received}`, fix: `set it to ${issue.message}` }];
  });
  throw new InputError(problems);
}
