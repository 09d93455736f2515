import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { type AuditEvent, eventOf } from '../src/audit/event';
import { readQuickly } from '../src/audit/quick-line';
import { readLog } from '../src/audit/read-log';
import { Splitter } from '../src/audit/splitter';
import { auditEvent, jsonLines } from './audit-events';

const folder = mkdtempSync(join(tmpdir(), 'keelson-audit-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function read(content: string | Buffer) {
  const [file, taken] = [join(folder, 'log'), [] as AuditEvent[]];
  writeFileSync(file, content);
  return { ...(await readLog(file, (event) => taken.push(event))), taken };
}

const EVENTS = [
  auditEvent({ code: 403, message: 'é "items":[ } \\', second: 5 }),
  { ...auditEvent({ second: 1 }), responseObject: { items: [{ a: [] }] } },
  auditEvent({ second: 9 }),
];
const LINES = jsonLines(EVENTS);
const [ONE = '', TWO = '', THREE = ''] = LINES.split('\n');
const pretty = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
const TEXTS = {
  'JSON Lines': LINES,
  'no last newline': LINES.trim(),
  'BOM and CRLF': `\ufeff${LINES.replaceAll('\n', '\r\n')}`,
  'node names': LINES.replace(/^\{/gm, 'master-0.example.com {'),
  'pretty-printed': EVENTS.map(pretty).join(''),
  'an array': JSON.stringify(EVENTS),
  'a pretty array': pretty(EVENTS),
  'an EventList': JSON.stringify({ kind: 'EventList', metadata: {}, items: EVENTS }),
  'a pretty EventList with sorted keys': pretty({ items: EVENTS, kind: 'EventList', metadata: {} }),
  'an EventList a line': jsonLines(EVENTS.map((event) => ({ kind: 'EventList', items: [event] }))),
};

test.each(Object.entries({ ...TEXTS, gzip: gzipSync(LINES), 'UTF-16': Buffer.from(`\ufeff${LINES}`, 'utf16le') }))(
  'reads %s',
  async (_, content) => {
    expect(await read(content)).toMatchObject({
      taken: EVENTS.map(eventOf),
      from: '2025-01-01T00:00:01.000000Z',
      to: '2025-01-01T00:00:09.000000Z',
      corrupt: { count: 0 },
      warnings: [],
    });
  },
);

test('where the pieces end makes no difference, in damaged text too', () => {
  const split = (text: string, size: number): unknown[] => {
    const seen: unknown[] = [];
    const splitter = new Splitter({
      value: (value, line) => seen.push([eventOf(value), line]),
      corrupt: (line) => seen.push(line),
    });
    for (let at = 0; at < text.length; at += size) splitter.write(text.slice(at, at + size));
    return [seen, splitter.end()];
  };
  const cases = [
    fc.constantFrom(...Object.values(TEXTS)),
    fc.integer({ min: 1, max: 700 }),
    fc.nat(2000),
    fc.nat(30),
  ] as const;
  const property = fc.property(...cases, (whole, size, at, lost) => {
    const text = whole.slice(0, at) + whole.slice(at + lost);
    expect(split(text, size)).toEqual(split(text, text.length));
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});

test('an EventList is handed over before it ends', () => {
  let count = 0;
  const splitter = new Splitter({ value: () => count++, corrupt: () => undefined });
  splitter.write(`{"kind":"EventList","items":[${ONE},${TWO},`);
  expect(count).toBe(2);
});

test('the quick reading equals full parsing, or declines', () => {
  const text = fc.oneof(
    fc.constantFrom('', 'delete', 'forbid', 'allow', 'pods', '/a?b&dryRun=All', '/a&b', 'RequestReceived', 'é'),
    fc.string({ maxLength: 4 }),
  );
  const ref = fc.record(
    { resource: text, namespace: text, name: text, apiGroup: text, subresource: text },
    { requiredKeys: [] },
  );
  const strings = { id: text, stage: text, user: text, as: text, verb: text, uri: text, decision: text, reason: text };
  const parts = fc.record(
    { ...strings, message: fc.string(), ref: fc.option(ref), code: fc.constantFrom(0, 200, 201, 403) },
    { requiredKeys: [] },
  );
  const damage = fc.option(fc.tuple(fc.nat(600), fc.nat(2), fc.constantFrom('', '"', '\\', ',', '}', '\t', '0', 'x')), {
    freq: 2,
  });
  let taken = 0;
  const property = fc.property(parts, damage, (one, edit) => {
    const whole = JSON.stringify(auditEvent(one)).replaceAll('&', '\\u0026');
    const line = edit ? whole.slice(0, edit[0]) + edit[2] + whole.slice(edit[0] + edit[1]) : whole;
    const quick = readQuickly(line, 0);
    if (quick === undefined) return;
    taken++;
    expect(eventOf(quick.value)).toEqual(eventOf(JSON.parse(line.slice(0, quick.end))));
  });
  fc.assert(property, { seed: 7, numRuns: 3000 });
  expect(taken).toBeGreaterThan(500);
});

test.each([
  ['a line', `${ONE}\n${TWO.slice(0, 90)}`, /log:2: the log is torn/],
  ['a line with a newline', `${ONE}\n${TWO.slice(0, 90)}\n`, /log:2: the log is torn/],
  ['a list', `{"items":[${ONE},`, /log:1: the log is torn/],
  ['gzip', gzipSync(`${ONE}\n`).subarray(0, -4), /gzip data stops short/],
])('%s torn at the end is a warning', async (_, content, warning) => {
  expect(await read(content)).toMatchObject({
    events: 1,
    corrupt: { count: 0 },
    warnings: [expect.stringMatching(warning)],
  });
});

test('corrupt lines are placed, and their neighbours kept', async () => {
  const log = await read(
    [ONE, TWO.slice(0, 90), '[INFO] hello', '{"user":{', TWO, '{"a":1}', '{"a":}', THREE].join('\n'),
  );
  expect(log.events).toBe(3);
  expect(log.corrupt.places.map(({ line }) => line)).toEqual([2, 3, 4, 6, 7]);
});

test.each(['', '[]', 'hello\n', '{"kind":"Event","reason":"Pulled"}'])('%j holds no events', async (content) => {
  await expect(read(content)).rejects.toThrow('holds no audit events');
});

test('a request counts once, by its latest stage, in any order', async () => {
  const stages = ['RequestReceived', 'ResponseStarted', 'ResponseComplete'];
  const of = (id: string, names: string[]) => names.map((stage) => auditEvent({ id, stage }));
  const events = [...of('a', stages), ...of('b', stages.toReversed()), ...of('open', stages.slice(0, 2).reverse())];
  const { taken } = await read(jsonLines([...events, auditEvent({ id: 'a', second: 1 })]));
  expect(taken.map(({ id, code }) => `${id} ${code}`)).toEqual(['a 200', 'b 200', 'a 200', 'open 200']);
});

test.each(['2025-01-01T05:30:00.000417+05:30', '2025-01-01 00:00:00.000417Z'])('%s becomes UTC', (time) => {
  expect(eventOf({ ...auditEvent(), requestReceivedTimestamp: time })?.time).toBe('2025-01-01T00:00:00.000417Z');
});
