import { gzipSync } from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { SHARE_BYTES } from '../../../lambda/pipeline/shares.ts';
import { cloudWatchPayload, numberedLines, objectInput, shipOffline } from '../../support/pipeline.ts';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const record = (index) => JSON.stringify({ order: index, note: 'é'.repeat(index % 40) });
const trace = (index) => `2027-01-04T10:00:00Z ERROR failed ${index}\njava.io.IOException: no\n\tat a.B.c(B.java:1)\n`;
const parquet = (count) =>
  parquetWriteBuffer({
    rowGroupSize: 700,
    columnData: [
      { name: 'order', data: times(count, (index) => 2n ** 60n + BigInt(index)), type: 'INT64' },
      { name: 'item', data: times(count, (index) => `item ${index}`), type: 'STRING' },
    ],
  });

/** A deadline that passes after it has been looked at a few times. */
function impatient(looks) {
  let left = looks;
  const stopReadingAt = { valueOf: () => (left-- > 0 ? Number.POSITIVE_INFINITY : 0) };
  return { stopReadingAt, giveUpAt: Date.now() + 170_000 };
}

test.each([
  ['text', () => numberedLines(20_000).join('\n'), 20_000],
  ['gzipped JSON lines', () => gzipSync(times(12_000, record).join('\n')), 12_000],
  ['a one-line array', () => `[${times(9000, record).join(',')}]`, 9000],
  ['stack traces', () => times(6000, trace).join(''), 6000],
  ['CSV', () => `order,item,price\n${times(25_000, (index) => `${index},"two\nlines",1.5`).join('\n')}`, 25_000],
  [
    'payloads',
    () => times(60, (n) => JSON.stringify(cloudWatchPayload(numberedLines(80), { firstId: n * 80 }))).join(''),
    4800,
  ],
  ['Parquet', () => parquet(4000), 4000],
])('%s gives the same documents when it is read in many goes', async (_name, make, count) => {
  const content = make();
  const { items: whole } = await shipOffline(objectInput(content));
  expect(whole.length).toBe(count);

  const pieced = [];
  let goes = 0;
  // Skipping compressed data uses up looks too, so a go that got nowhere is given more.
  for (let from = undefined, done = false, looks = 3; !done;) {
    const { shipment, items } = await shipOffline(objectInput(content, { from }), { deadline: impatient(looks) });
    expect(shipment.failure).toBeUndefined();
    pieced.push(...items);
    done = shipment.isComplete;
    from = shipment.safeUpTo ?? from;
    if (items.length > 0) goes++;
    else looks += 5;
  }
  expect(goes).toBeGreaterThan(2);
  expect(pieced.map(({ id, text }) => id + text).join('') === whole.map(({ id, text }) => id + text).join('')).toBe(
    true,
  );
});

test('cut-off gzip ships its whole lines and no part of one', async () => {
  const lines = numberedLines(5000);
  const whole = gzipSync(lines.join('\n'));
  const { shipment, documents } = await shipOffline(objectInput(whole.subarray(0, whole.length >> 1)));
  expect(shipment.unreadable.code).toBe('corrupt');
  expect(documents.length).toBeGreaterThan(2000);
  expect(documents.map(({ message }) => message)).toEqual(lines.slice(0, documents.length));
});

test('a whole JSON value just before the damage is shipped', async () => {
  const { shipment, documents } = await shipOffline(objectInput(gzipSync(record(1)).subarray(0, -3)));
  expect([shipment.unreadable.code, documents.length]).toEqual(['corrupt', 1]);
});

test('a large plain object is shared out at events, and the shares give the same ids', async () => {
  const event = `${trace(1)}${`\tat a.${'B'.repeat(4000)}.c(B.java:1)\n`.repeat(7)}`;
  const content = Buffer.from(event.repeat(Math.ceil((2.01 * SHARE_BYTES) / event.length) | 1));
  const slim = { settings: { rules: [{ name: 'slim', remove: ['error.stack_trace'] }] } };
  const shares = [];
  const first = await shipOffline(objectInput(content, { shareOut: async (cut) => void shares.push(...cut) }));
  expect([first.items.length, first.shipment.isComplete, shares.length]).toEqual([0, true, 2]);

  const ids = [];
  for (const share of shares)
    ids.push(...(await shipOffline(objectInput(content, share), slim)).items.map(({ id }) => id));
  const offsets = ids.map((id) => Buffer.from(id, 'base64url').readUIntBE(18, 6));
  expect(offsets).toEqual(times(content.length / event.length, (index) => index * event.length));
});
