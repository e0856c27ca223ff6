import { constants, crc32, deflateRawSync, gzipSync } from 'node:zlib';
import { type Input, logObject, notification } from './input.ts';
import { JSON_LINES, lineGroups, objectText, type Sample } from './workloads.ts';

const BLOCK_EVENTS = 5000;
const GZIP_HEADER_BYTES = 10;

/**
 * JSON lines as one gzip member that inflates to about `bytes`. It repeats one compressed block, far longer than
 * gzip's window, so it costs a reader what any other would and takes no time or memory to make.
 */
export function hugeObject(bytes: number, { seed, endTime }: Omit<Sample, 'events'>): Input {
  const [lines = []] = lineGroups(JSON_LINES, { seed, endTime, events: BLOCK_EVENTS });
  const text = Buffer.from(objectText(JSON_LINES, lines));
  const block = deflateRawSync(text, { finishFlush: constants.Z_FULL_FLUSH });
  const blocks = new Array<Buffer>(Math.ceil(bytes / text.length)).fill(block);

  const trailer = Buffer.alloc(8);
  trailer.writeUInt32LE(blocks.reduce((checksum) => crc32(text, checksum), 0));
  trailer.writeUInt32LE((blocks.length * text.length) % 2 ** 32, 4);
  const parts = [gzipSync('').subarray(0, GZIP_HEADER_BYTES), ...blocks, deflateRawSync(''), trailer];

  const object = logObject(JSON_LINES, `${seed}-${bytes}`, endTime, parts);
  return { events: blocks.length * BLOCK_EVENTS, messages: [notification(object)], objects: [object] };
}
