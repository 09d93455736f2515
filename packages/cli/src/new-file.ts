import { writeFileSync } from 'node:fs';

/** Writes a file that must not exist yet. `writer` is the command or flag that the refusal names. */
export async function writeNewFile(file: string, text: string, writer: string): Promise<void> {
  const { InputError, messageOf } = await import('@keelson/kube');
  try {
    writeFileSync(file, text, { flag: 'wx' });
  } catch (error) {
    const problem =
      (error as NodeJS.ErrnoException).code === 'EEXIST'
        ? { message: `it exists already, and ${writer} never overwrites`, fix: 'name a new file' }
        : { message: `could not write it: ${messageOf(error)}`, fix: 'name a new file in a folder that exists' };
    throw new InputError({ where: file, ...problem });
  }
}
