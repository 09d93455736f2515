import { InputError } from '@keelson/kube';

export const LONGEST_LINE = 4_000_000;

export interface LogLine {
  readonly number: number;
  readonly text: string;
  /** It was longer than `LONGEST_LINE`, and the rest is dropped. */
  readonly isCut: boolean;
}

export type LogBytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const ENCODINGS: Readonly<Record<string, string>> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** Calls `take` with each line. Bytes that are not text are let through, since a log may hold anything. */
export async function forEachLine(bytes: LogBytes, name: string, take: (line: LogLine) => void): Promise<void> {
  let [number, pending, isCut, afterReturn] = [0, '', false, false];
  const append = (piece: string): void => {
    const room = LONGEST_LINE - pending.length;
    isCut ||= piece.length > room;
    pending += piece.slice(0, room);
  };
  const finish = (): void => {
    take({ number: ++number, text: pending, isCut });
    [pending, isCut] = ['', false];
  };
  for await (const text of decode(bytes, name)) {
    if (text === '') continue;
    const pieces = (afterReturn ? text.replace(/^\n/, '') : text).split(/\r\n?|\n/);
    afterReturn = text.endsWith('\r');
    for (const [position, piece] of pieces.entries()) {
      if (position > 0) finish();
      append(piece);
    }
  }
  if (pending !== '') finish();
}

async function* decode(bytes: LogBytes, name: string): AsyncIterable<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let head = Buffer.alloc(0);
  for await (const chunk of bytes) {
    if (decoder) {
      yield decoder.decode(chunk, { stream: true });
      continue;
    }
    head = Buffer.concat([head, chunk]);
    if (head.length < 2) continue;
    decoder = new TextDecoder(encodingOf(head, name));
    yield decoder.decode(head, { stream: true });
  }
  yield decoder ? decoder.decode() : head.toString();
}

function encodingOf(head: Buffer, name: string): string {
  const mark = head.toString('hex', 0, 2);
  if (mark === '1f8b') throw new InputError({ where: name, message: 'is compressed', fix: 'pipe it through zcat' });
  if (ENCODINGS[mark] === undefined && head.subarray(0, 64).includes(0)) {
    const message = 'holds a zero byte: it is binary, UTF-32, or UTF-16 with no byte order mark';
    throw new InputError({ where: name, message, fix: 'save the log as UTF-8 text' });
  }
  return ENCODINGS[mark] ?? 'utf-8';
}
