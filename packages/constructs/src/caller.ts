import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Where a relative path may lead: beside the module that called `callee`, beside its `src`, or from here. */
export function findFile(path: string, callee: (...args: never[]) => unknown): string {
  const folder = callerFolder(callee) ?? process.cwd();
  const bases = [folder, ...(basename(folder) === 'src' ? [dirname(folder)] : []), process.cwd()];
  return bases.map((base) => resolve(base, path)).find(existsSync) ?? resolve(folder, path);
}

function callerFolder(callee: (...args: never[]) => unknown): string | undefined {
  const { prepareStackTrace } = Error;
  try {
    Error.prepareStackTrace = (_, sites) => sites[0]?.getFileName();
    const trace: { stack?: string } = {};
    Error.captureStackTrace(trace, callee);
    return trace.stack && dirname(trace.stack.startsWith('file:') ? fileURLToPath(trace.stack) : trace.stack);
  } finally {
    Error.prepareStackTrace = prepareStackTrace;
  }
}
