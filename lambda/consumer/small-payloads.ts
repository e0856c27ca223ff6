import { gunzipIfSound, statedSize } from '../bytes/gzip.ts';
import type { MessageJob } from './message-job.ts';

/** In base64. A longer one has enough events to keep each stage busy by itself. */
const LONGEST_SMALL_PAYLOAD = 4096;
/** All of it is in memory at once, and so are its events. */
const MOST_INFLATED_BYTES = 2 ** 20;

/** Inflates the small payloads of a batch, so that they can be read side by side. A damaged one is left to its job. */
export function inflateSmallPayloads(jobs: readonly MessageJob[]): void {
  let room = MOST_INFLATED_BYTES;
  for (const job of jobs) {
    if (job.message.type !== 'payload' || job.message.data.length > LONGEST_SMALL_PAYLOAD) continue;
    const gzipped = Buffer.from(job.message.data, 'base64');
    const size = statedSize(gzipped);
    const json = size <= room ? gunzipIfSound(gzipped, size) : undefined;
    if (json === undefined) continue;
    room -= size;
    job.inflated = { gzipped, json };
  }
}
