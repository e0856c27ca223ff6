import { constants, createGunzip } from 'node:zlib';
import type { Chunks } from './chunks.ts';
import { type Codec, Inflater } from './inflater.ts';
import { inflateWithSalvage } from './salvage.ts';

const GZIP: Codec = { name: 'gzip', finishFlush: constants.Z_FINISH, createEngine: createGunzip };
const SHORTEST_MEMBER_BYTES = 18;
/** A line end, then the header of a member with no name and no time, as CloudWatch writes it. */
const DELIMITED_START = Buffer.from('0a1f8b080000000000', 'hex');

/** Setting one up costs a tenth as much as inflating a full payload. One that has met a fault is closed, and not kept. */
let idle: Inflater | undefined;

/** What the last four bytes of gzip data say that it inflates to. */
export function statedSize(gzipped: Buffer): number {
  return gzipped.length < SHORTEST_MEMBER_BYTES ? Number.POSITIVE_INFINITY : gzipped.readUInt32LE(gzipped.length - 4);
}

/**
 * For small data, where a stream would cost more than the inflating. `inflated` is undefined if it would pass
 * `mostBytes`, and `unread` counts the bytes left after a zero.
 */
export function gunzipAtOnce(gzipped: Buffer, mostBytes: number): { inflated: Buffer | undefined; unread: number } {
  const inflater = idle ?? new Inflater(GZIP);
  idle = undefined;
  const inflated = inflater.inflateAll(gzipped, statedSize(gzipped), mostBytes);
  idle = inflater;
  return { inflated, unread: gzipped.length - inflater.bytesRead };
}

/** What is damaged or large is left to the stream, which can say more of it. */
export function gunzipIfSound(gzipped: Buffer, mostBytes: number): Buffer | undefined {
  try {
    const { inflated, unread } = gunzipAtOnce(gzipped, mostBytes);
    return unread === 0 ? inflated : undefined;
  } catch {
    return undefined;
  }
}

/** Inflates every member. Damaged data gives all that is readable before it throws; `reopen` reads the input again. */
export function gunzip(input: Chunks, reopen: () => Chunks): Chunks {
  // Taking out line ends could harm sound data that happens to hold one, so it is only a second try.
  const undelimited = (): Chunks => withoutDelimiters(reopen());
  return inflateWithSalvage(GZIP, [() => input, undelimited], undelimited);
}

/** Firehose can put a line end after each record, even when the records are gzip members. */
async function* withoutDelimiters(input: Chunks): Chunks {
  let held: Buffer = Buffer.alloc(0);
  for await (const chunk of input) {
    held = Buffer.concat([held, chunk]);
    for (let at = held.indexOf(DELIMITED_START); at >= 0; at = held.indexOf(DELIMITED_START)) {
      if (at > 0) yield held.subarray(0, at);
      held = held.subarray(at + 1);
    }
    const settled = Math.max(0, held.length - DELIMITED_START.length);
    if (settled > 0) yield held.subarray(0, settled);
    held = held.subarray(settled);
  }
  yield held.at(-1) === DELIMITED_START[0] ? held.subarray(0, -1) : held;
}
