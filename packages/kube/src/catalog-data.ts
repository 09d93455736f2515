import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensure } from './collections';

export const CATALOG_FORMAT = 1;

/** What scripts/write-catalog.ts stores: each distinct value once, with the Kubernetes minors that have it. */
export interface CatalogFile<T> {
  readonly format: number;
  readonly minors: readonly number[];
  readonly entries: readonly (readonly [key: string, minors: readonly number[], value: T])[];
}

const files = new Map<string, CatalogFile<unknown>>();

export function readCatalogFile<T>(name: string): CatalogFile<T> {
  return ensure(files, name, () => {
    const path = join(__dirname, '../data/catalog', `${name}.json`);
    const file = JSON.parse(readFileSync(path, 'utf8')) as CatalogFile<unknown>;
    if (file.format !== CATALOG_FORMAT) throw new Error(`${path} has format ${file.format}, not ${CATALOG_FORMAT}`);
    return file;
  }) as CatalogFile<T>;
}

/** The entries of a file that hold for one Kubernetes minor, by key. */
export function readCatalogEntries<T>(name: string, minor: number): Map<string, T> {
  const entries = readCatalogFile<T>(name).entries.filter(([, minors]) => minors.includes(minor));
  return new Map(entries.map(([key, , value]) => [key, value]));
}

/** The file of a definition: `schemas-core` for `core.v1.Pod`. */
export function schemaFileOf(definition: string): string {
  return `schemas-${definition.split('.')[0]}`;
}
