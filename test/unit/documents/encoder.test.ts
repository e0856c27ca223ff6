import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DeclaredFields } from '../../../lambda/documents/declared-fields.ts';
import { DocumentEncoder } from '../../../lambda/documents/encoder.ts';
import * as core from '../../../lambda/events/core-fields.ts';
import { LogEvent } from '../../../lambda/events/event.ts';
import { spanOf } from '../../../lambda/events/mapping/mapping.ts';
import { ByteWriter } from '../../../lambda/json/byte-writer.ts';
import { MAX_RECORD_BYTES } from '../../../lambda/records/record.ts';
import { objectInput, SEED, shipOffline } from '../../support/pipeline.ts';

const lastDocument = async (...lines) => (await shipOffline(objectInput(lines.join('\n')))).documents.at(-1);

test('a text line becomes a nested document that says where it came from', async () => {
  const key = 'AWSLogs/111122223333/shop/eu-west-1/a.log';
  const input = objectInput('a "quoted" word\twith é', { key });
  input.source.account = '111122223333';
  expect((await shipOffline(input)).documents).toEqual([
    {
      '@timestamp': '2027-01-04T12:00:00.000Z',
      message: 'a "quoted" word\twith é',
      service: { name: 'shop' },
      event: { dataset: 'text' },
      aws: { s3: { bucket: { name: 'logs' }, object: { key } } },
      cloud: { account: { id: '111122223333' } },
    },
  ]);
});

test('application fields keep their types and their structure', async () => {
  const app = {
    n: 1.5,
    ok: true,
    none: null,
    list: ['a', 'b'],
    rows: [{ x: 1 }, { y: [] }],
    'a.b': 'dotted',
    deep: {},
  };
  const document = await lastDocument(JSON.stringify(app));
  expect(document.app).toEqual(app);
  expect(document.tags).toBeUndefined();
});

test.each([
  ['text after a number', ['{"v":1}', '{"v":"one"}'], ['app.v=one']],
  ['a scalar after objects', ['{"env":[{"name":"a"}]}', '{"env":"hidden"}'], ['app.env=hidden']],
  ['an object after a scalar', ['{"v":1}', '{"v":{"a":[1,2]}}'], ['app.v.a=1', 'app.v.a=2']],
  ['a dotted name beside a scalar', ['{"s":1,"s.x":2}'], ['app.s.x=2']],
  ['a repeated name', ['{"v":1,"w":{"v":2},"v":3}'], ['app.v=3']],
  ['a repeated null', ['{"v":null,"v":null}'], ['app.v=null']],
  ['a mixed array', ['{"v":[1,{"a":2}]}'], ['app.v=1', 'app.v.a=2']],
  ['illegal names', ['{"":1,".z":2,"a..b":3," ":4}'], ['app.=1', 'app..z=2', 'app.a..b=3', 'app. =4']],
  ['__proto__', ['{"__proto__":{"admin":true}}'], ['app.__proto__.admin=true']],
  ['too many levels', [`${'{"a":'.repeat(30)}1${'}'.repeat(30)}`], [`app${'.a'.repeat(30)}=1`]],
])('%s goes to overflow', async (_name, lines, overflow) => {
  expect(await lastDocument(...lines)).toMatchObject({ overflow, tags: ['overflow'] });
});

test('a long integer keeps its digits', async () => {
  expect((await lastDocument('{"order":12345678901234567890}')).app).toEqual({ order: '12345678901234567890' });
});

test('a line cannot say where it came from', async () => {
  const claims = {
    service: { name: 'bank' },
    'cloud.account.id': '999999999999',
    aws: { s3: { bucket: { name: 'x' } } },
  };
  const document = await lastDocument(JSON.stringify(claims));
  expect(document).toMatchObject({ service: { name: 'shop' }, aws: { s3: { bucket: { name: 'logs' } } } });
  expect(document.cloud).toBeUndefined();
});

test('overflow stays in proportion to the line', async () => {
  const line = JSON.stringify({ [`${'k'.repeat(400)}.`]: Array(50_000).fill(1) });
  const { items } = await shipOffline(objectInput(line));
  expect(items[0].text.length).toBeLessThan(line.length * 2);
});

test('a record over the limit is cut and tagged, and says where the whole one is', async () => {
  const { documents } = await shipOffline(objectInput(`first\n${'word '.repeat(MAX_RECORD_BYTES / 4)}\nlast`));
  expect(documents.map(({ tags }) => tags)).toEqual([undefined, ['truncated'], undefined]);
  expect(documents[1].log.offset).toBe(6);
  expect(documents[1].message.length).toBeGreaterThan(MAX_RECORD_BYTES - 5);
});

test('any text, number and time in a defined field reads back as it was set', async () => {
  const encoder = new DocumentEncoder();
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: 'binary-ascii' }), fc.string());
  const time = fc.oneof(fc.integer({ min: 0, max: Date.UTC(9999, 11, 31) }), fc.integer({ min: 0, max: 3000 }));
  await fc.assert(
    fc.property(
      text,
      text,
      fc.array(text, { minLength: 1 }),
      fc.maxSafeInteger(),
      time,
      (message, name, level, offset, at) => {
        const event = new LogEvent(undefined);
        event.set(core.MESSAGE, 'replaced');
        event.set(core.REGION, 'removed');
        event.remove(core.REGION);
        event.set(core.PROJECT, name);
        event.set(core.LOG_OFFSET, offset);
        event.set(core.MESSAGE, message);
        event.setAll(core.LOG_LEVEL, level);
        event.set(core.TIMESTAMP, at);
        const out = new ByteWriter(4);
        encoder.encode(out, event, new DeclaredFields(), undefined);
        const expected = { '@timestamp': new Date(at), message, log: { level, offset }, service: { name } };
        expect(out.bytes.toString('utf8', 0, out.length)).toBe(`${JSON.stringify(expected)}\n`);
      },
    ),
    { ...SEED, numRuns: 1000 },
  );
});

test('values that are still bytes are written whole, wherever the buffer ends', async () => {
  const encoder = new DocumentEncoder();
  const text = fc.string({ unit: 'binary', maxLength: 120, size: 'max' });
  await fc.assert(
    fc.property(text, text, fc.nat(400), (message, level, capacity) => {
      const event = new LogEvent(undefined);
      event.put(core.MESSAGE, spanOf(message));
      event.put(core.LOG_LEVEL, spanOf(level));
      const out = new ByteWriter(capacity);
      for (let copy = 0; copy < 2; copy++) encoder.encode(out, event, new DeclaredFields(), undefined);
      expect(out.bytes.toString('utf8', 0, out.length)).toBe(
        `${JSON.stringify({ message, log: { level } })}\n`.repeat(2),
      );
    }),
    { ...SEED, numRuns: 1000 },
  );
});
