export const EXIT = {
  passed: 0,
  /** The job was done, and found errors. */
  found: 1,
  /** The job could not be done. */
  failed: 2,
} as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** A commander action whose result is the exit code. */
export function action<Arguments extends unknown[]>(
  run: (...parameters: Arguments) => Promise<ExitCode>,
): (...parameters: Arguments) => Promise<void> {
  return async (...parameters) => {
    process.exitCode = await run(...parameters);
  };
}
