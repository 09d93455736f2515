import { closeSync, openSync, readSync } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { createGunzip } from 'node:zlib';
import { fileError, InputError, isRecord, messageOf } from '@keelson/kube';

const CHUNK_BYTES = 64 * 1024;
const GZIP = '1f8b';
const UTF16_BOMS: Readonly<Record<string, string>> = { fffe: 'utf-16le', feff: 'utf-16be' };

export function nameOfLog(file: string): string {
  return file === '-' ? '<stdin>' : file;
}

/** Hands over the text of a file, or of `-`, piece by piece. Returns false if it is gzip that stops short. */
export async function readText(file: string, take: (text: string) => void): Promise<boolean> {
  try {
    let { magic, bytes } = await peek(file === '-' ? process.stdin : chunksOf(file));
    if (magic === GZIP) {
      // A failure reaches the reader through the stream.
      const unzipped = pipeline(
        Readable.from(copiesOf(bytes)),
        createGunzip({ chunkSize: CHUNK_BYTES }),
        () => undefined,
      );
      ({ magic, bytes } = await peek(unzipped));
    }
    const decode = decoderFor(magic);
    for await (const chunk of bytes) take(decode(chunk));
    return true;
  } catch (error) {
    const code = isRecord(error) ? error.code : undefined;
    if (typeof code !== 'string') throw error;
    if (code === 'Z_BUF_ERROR') return false;
    if (!code.startsWith('Z_')) throw fileError(error, nameOfLog(file));
    throw new InputError({
      where: nameOfLog(file),
      message: `the gzip data is damaged: ${messageOf(error)}`,
      fix: 'copy the log again, or pipe in what `zcat` can save of it',
    });
  }
}

/** Each chunk is overwritten by the next. A read stream costs a buffer and a thread switch for every one. */
async function* chunksOf(file: string): AsyncIterable<Buffer> {
  const [descriptor, buffer] = [openSync(file, 'r'), Buffer.allocUnsafe(CHUNK_BYTES)];
  try {
    for (let length; (length = readSync(descriptor, buffer)) > 0;) yield buffer.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
}

async function* copiesOf(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  for await (const chunk of chunks) yield Buffer.from(chunk);
}

/** The first two bytes in hex, and the stream with them put back. */
async function peek(stream: AsyncIterable<Buffer>): Promise<{ magic: string; bytes: AsyncIterable<Buffer> }> {
  const rest = stream[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < 2) {
    const next = await rest.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* whole(): AsyncIterable<Buffer> {
    yield head;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  return { magic: head.toString('hex', 0, 2), bytes: whole() };
}

/** Windows PowerShell redirects to UTF-16. */
function decoderFor(magic: string): (chunk: Buffer) => string {
  const encoding = UTF16_BOMS[magic];
  if (encoding !== undefined) {
    const wide = new TextDecoder(encoding);
    return (chunk) => wide.decode(chunk, { stream: true });
  }
  const decoder = new StringDecoder('utf8');
  return (chunk) => decoder.write(chunk);
}
