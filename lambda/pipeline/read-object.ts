import { type Chunks, skipBytes } from '../bytes/chunks.ts';
import { type Content, inflate } from '../bytes/inflate.ts';
import { UnreadableError } from '../bytes/unreadable.ts';
import { specimens } from '../events/specimens.ts';
import { MAX_PAYLOAD_BYTES, type OpenPayload } from '../records/cloudwatch-payload.ts';
import { Framer, type OnRecord } from '../records/framer.ts';
import { detectLayout, isParquet } from '../records/layout.ts';
import { findPayloads } from '../records/open-payload.ts';
import { MAX_RECORD_BYTES, wholeRecord } from '../records/record.ts';
import { Conveyor } from './conveyor.ts';
import type { ObjectInput } from './job.ts';
import { makeRoomForBuffer } from './lean-heap.ts';
import { pauseAfter } from './pause.ts';
import { readPayload } from './read-payload.ts';
import { shareOutIfLarge } from './shares.ts';
import type { Reading } from './stages.ts';

/** Documents can be a hundred times the size of short lines, and no waiting is possible within a step. */
const STEP_BYTES = 96 * 1024;

class Stopped extends Error {}

/** Reads an object from its cursor on: bytes, records, events. Resolves to false if it stopped before the end. */
export async function readObject(reading: Reading, input: ObjectInput): Promise<boolean> {
  await using content = input.content ?? (await inflate(input.bytes));
  try {
    if (!isParquet(content.head)) await readText(reading, input, content);
    else if (content.compressed) throw new UnreadableError('binary', 'it is Parquet inside gzip or zstd');
    else {
      await content[Symbol.asyncDispose]();
      await readParquet(reading, input);
    }
    return true;
  } catch (error) {
    if (error instanceof Stopped) return false;
    throw error;
  }
}

async function readText(reading: Reading, input: ObjectInput, content: Content): Promise<void> {
  const { source, sourceTime, from, finishedLines } = input;
  const { shipment } = reading;
  const layout = detectLayout(content.head);
  const conveyor = new Conveyor(reading, source, { head: layout.head, state: from?.state });
  if (!content.compressed && (await shareOutIfLarge(input, layout, conveyor.readerOptions))) return;

  const payloads: OpenPayload[] = [];
  const onRecord: OnRecord = (text, offset, truncated, encoded) => {
    const position = finishedLines?.[offset] ?? offset;
    conveyor.push({ text, position, sourceTime, eventId: undefined, truncated, encoded });
  };
  const onPayload: OnRecord = (text, position) => {
    const found = findPayloads(text);
    if (found) payloads.push(...found);
    else conveyor.push(wholeRecord(text, position, sourceTime));
  };
  const maxRecordBytes = layout.payloads ? MAX_PAYLOAD_BYTES : MAX_RECORD_BYTES;
  const start = { position: from?.position ?? 0, inList: from?.inList ?? false };
  const framer = new Framer({ layout, maxRecordBytes, ...start }, layout.payloads ? onPayload : onRecord);
  specimens.framer = framer;

  async function flush(): Promise<void> {
    await conveyor.flush();
    for (const payload of payloads.splice(0)) await readPayload(reading, { payload, route: source });
    const { heldFrom = framer.position, state } = conveyor.checkpoint();
    const position = Math.min(heldFrom, framer.position);
    if (position > start.position && position >= framer.inListSince) {
      shipment.readUpTo = { position, inList: framer.inList || undefined, state };
    }
  }

  async function shipRecords(): Promise<void> {
    for (let more = true; more; await flush()) more = framer.cut();
  }

  let damage: UnreadableError | undefined;
  try {
    for await (const chunk of await bytesBetween(reading, input, content)) {
      for (let at = 0; at < chunk.length; at += STEP_BYTES) {
        if (reading.shouldStop()) throw new Stopped();
        const step = chunk.subarray(at, at + STEP_BYTES);
        shipment.books.bytes += step.length;
        framer.push(step);
        await shipRecords();
        if (step.length === STEP_BYTES) await pauseAfter(STEP_BYTES);
      }
    }
  } catch (error) {
    if (!(error instanceof UnreadableError)) throw error;
    damage = error;
  }
  framer.end(damage !== undefined);
  await shipRecords();
  conveyor.end();
  await flush();
  if (damage) throw damage;
}

async function bytesBetween(reading: Reading, { bytes, from, until }: ObjectInput, content: Content): Promise<Chunks> {
  if (!from) return content.chunks;
  if (!content.compressed) {
    await content[Symbol.asyncDispose]();
    return bytes.read(from.position, until ?? bytes.size);
  }
  // Compressed data cannot be entered in the middle.
  return skipBytes(content.chunks, from.position, () => {
    if (reading.shouldStop()) throw new Stopped();
  });
}

async function readParquet(reading: Reading, { source, sourceTime, bytes, from }: ObjectInput): Promise<void> {
  const { parquetRows } = await import('../records/parquet.ts');
  const conveyor = new Conveyor(reading, source, { state: from?.state });
  let position = from?.position ?? 0;
  const read = (start: number, end: number): Chunks => {
    makeRoomForBuffer(end - start);
    return bytes.read(start, end);
  };
  for await (const rows of parquetRows({ size: bytes.size, read }, position)) {
    if (reading.shouldStop()) throw new Stopped();
    for (const row of rows) conveyor.push(wholeRecord(row, position++, sourceTime));
    const length = rows.reduce((sum, row) => sum + row.length, 0);
    reading.shipment.books.bytes += length;
    await conveyor.flush();
    await pauseAfter(length);
    const { heldFrom = position, state } = conveyor.checkpoint();
    if (heldFrom > (from?.position ?? 0)) reading.shipment.readUpTo = { position: heldFrom, state };
  }
  conveyor.end();
  await conveyor.flush();
}
