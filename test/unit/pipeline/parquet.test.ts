import { brotliCompressSync, gzipSync, zstdCompressSync } from 'node:zlib';
import * as fc from 'fast-check';
import { parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { bytesInMemory } from '../../../lambda/bytes/chunks.ts';
import { parquetRows } from '../../../lambda/records/parquet.ts';
import { objectInput, shipOffline } from '../../support/pipeline.ts';

const parquet = (count) =>
  parquetWriteBuffer({
    columnData: [
      { name: 'order', data: Array.from({ length: count }, (_, index) => 2n ** 60n + BigInt(index)), type: 'INT64' },
      { name: 'item', data: Array.from({ length: count }, (_, index) => `item ${index}`), type: 'STRING' },
    ],
  });

const SCHEMA = [
  { name: 'root', num_children: 5 },
  { name: 'text', type: 'BYTE_ARRAY', converted_type: 'UTF8', repetition_type: 'OPTIONAL' },
  { name: 'peer', repetition_type: 'OPTIONAL', num_children: 2 },
  { name: 'host', type: 'BYTE_ARRAY', converted_type: 'UTF8', repetition_type: 'OPTIONAL' },
  { name: 'port', type: 'INT32', repetition_type: 'OPTIONAL' },
  { name: 'level', type: 'BYTE_ARRAY', converted_type: 'UTF8', repetition_type: 'REQUIRED' },
  { name: 'time', type: 'INT64', converted_type: 'TIMESTAMP_MILLIS', repetition_type: 'OPTIONAL' },
  { name: 'ok', type: 'BOOLEAN', repetition_type: 'OPTIONAL' },
];
const row = fc.record({
  text: fc.option(fc.string({ unit: 'grapheme' })),
  peer: fc.option(fc.record({ host: fc.string(), port: fc.nat(65_535) })),
  level: fc.constantFrom('info', 'warn'),
  time: fc.option(fc.nat().map((seconds) => new Date(seconds * 1000))),
  ok: fc.option(fc.boolean()),
});
const layout = fc.record({
  codec: fc.constantFrom('UNCOMPRESSED', 'SNAPPY', 'GZIP', 'ZSTD', 'BROTLI'),
  pageSize: fc.integer({ min: 30, max: 400 }),
  rowGroupSize: fc.integer({ min: 5, max: 80 }),
});

test("rows read page by page, from any row on, are those of the library's own reader", async () => {
  const property = fc.asyncProperty(
    fc.array(row, { minLength: 1, maxLength: 100, size: 'max' }),
    layout,
    fc.nat(60),
    async (rows, options, firstRow) => {
      const file = parquetWriteBuffer({
        ...options,
        schema: SCHEMA,
        columnData: Object.keys(rows[0]).map((name) => ({ name, data: rows.map((each) => each[name]) })),
        compressors: { GZIP: gzipSync, ZSTD: zstdCompressSync, BROTLI: brotliCompressSync },
      });
      const expected = (await parquetReadObjects({ file, compressors })).map((each) => JSON.stringify(each));
      const read = await Array.fromAsync(parquetRows(bytesInMemory(Buffer.from(file)), firstRow));
      expect(expected).toHaveLength(rows.length);
      expect(read.flat()).toEqual(expected.slice(firstRow));
    },
  );
  await fc.assert(property, { seed: 11, numRuns: 60 });
});

test('Parquet keeps long integers', async () => {
  const { documents } = await shipOffline(objectInput(parquet(2)));
  expect(documents[1].app).toEqual({ order: '1152921504606846977', item: 'item 1' });
});

test('a Parquet row takes no value from the row before it', async () => {
  const columnData = [
    { name: 'order', data: [1, 2], type: 'INT32' },
    { name: 'note', data: ['gift', null], type: 'STRING' },
  ];
  const { documents } = await shipOffline(objectInput(parquetWriteBuffer({ columnData })));
  expect(documents.map(({ app }) => app.note ?? null)).toEqual(['gift', null]);
});

test('cut-off Parquet is unreadable, not a fault to retry', async () => {
  const { shipment } = await shipOffline(objectInput(parquet(500).slice(0, -20)));
  expect([shipment.isComplete, shipment.unreadable.code]).toEqual([true, 'corrupt']);
});
