import { isAbsolute, relative, resolve } from 'node:path';

/** A path as a message shows it: relative when it is below the working folder. */
export function shownPath(path: string): string {
  const below = relative('.', path);
  return below.startsWith('..') || isAbsolute(below) ? resolve(path) : below || '.';
}
