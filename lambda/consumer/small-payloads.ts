import { statedSize } from '../bytes/gzip.ts';
import { gunzipTogether } from '../bytes/gzip-together.ts';
import type { MessageJob } from './message-job.ts';

/** In base64. For a longer one, the call to zlib is too little of the work to matter. */
const LONGEST_SMALL_PAYLOAD = 4096;
/** All of it is in memory at once, and so are its events. */
const MOST_INFLATED_BYTES = 2 ** 20;

/** Inflates the small payloads of a batch in one go. If one is damaged, each job is left to inflate its own. */
export function inflateSmallPayloads(jobs: readonly MessageJob[]): void {
  const chosen: MessageJob[] = [];
  const inputs: Buffer[] = [];
  let room = MOST_INFLATED_BYTES;
  for (const job of jobs) {
    if (job.message.type !== 'payload' || job.message.data.length > LONGEST_SMALL_PAYLOAD) continue;
    const gzipped = Buffer.from(job.message.data, 'base64');
    const size = statedSize(gzipped);
    if (size > room) continue;
    room -= size;
    chosen.push(job);
    inputs.push(gzipped);
  }
  if (chosen.length < 2) return;
  gunzipTogether(inputs)?.forEach((json, index) => {
    (chosen[index] as MessageJob).inflated = { gzipped: inputs[index] as Buffer, json };
  });
}
