/** Opens objects before their turn to be read, so that waiting for one overlaps with work on others. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { bytesInMemory, collect } from '../bytes/chunks.ts';
import { compressionOf } from '../bytes/compression.ts';
import { gunzipIfSound, statedSize } from '../bytes/gzip.ts';
import { inflate } from '../bytes/inflate.ts';
import { CARRIED_PAYLOAD, isParquet } from '../records/layout.ts';
import type { Job, JobInput } from './job.ts';

/** Inflated. The 32 that a consumer has open then hold no more than a few steps of a large object. */
const MOST_TINY_BYTES = 8 * 1024;

let comingTurn: Promise<void> | undefined;

/** A tiny object is inflated too. Any other stays as it is stored, since a few kilobytes can stand for megabytes. */
export async function openAhead(job: Job): Promise<JobInput> {
  const input = await job.open();
  if ('payload' in input || input.bytes.size > MOST_TINY_BYTES) return input;
  // Replies that arrive together go on together, which saves a third of the CPU that each would take alone.
  comingTurn ??= nextTurn().then(() => {
    comingTurn = undefined;
  });
  await comingTurn;

  const stored = await collect(input.bytes.read(0, input.bytes.size));
  const isGzipped = compressionOf(stored) === 'gzip';
  const text = isGzipped ? gunzipIfTiny(stored) : stored;
  const content = text && !mayGrow(text) ? await inflate(bytesInMemory(text), isGzipped ? 1 : 0) : undefined;
  return { ...input, bytes: bytesInMemory(stored), content };
}

export function isTiny(input: JobInput): boolean {
  return !('payload' in input) && input.content !== undefined;
}

function gunzipIfTiny(gzipped: Buffer): Buffer | undefined {
  return statedSize(gzipped) <= MOST_TINY_BYTES ? gunzipIfSound(gzipped, MOST_TINY_BYTES) : undefined;
}

function mayGrow(bytes: Buffer): boolean {
  return compressionOf(bytes) !== undefined || isParquet(bytes) || bytes.includes(CARRIED_PAYLOAD);
}
