import { crc32 } from 'node:zlib';
import { gunzipAtOnce, statedSize } from './gzip.ts';

function statedChecksum(gzipped: Buffer): number {
  return gzipped.readUInt32LE(gzipped.length - 8);
}

/**
 * Inflates many small inputs as the members of one, which spares a call to zlib and a buffer for each.
 * Undefined unless each is sound and of its stated size.
 */
export function gunzipTogether(inputs: readonly Buffer[]): Buffer[] | undefined {
  const sizes = inputs.map(statedSize);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  try {
    // zlib reads nothing after a zero, and the last four bytes size its buffer.
    const trailer = Buffer.alloc(5);
    trailer.writeUInt32LE(total, 1);
    const { inflated, unread } = gunzipAtOnce(Buffer.concat([...inputs, trailer]), total);
    if (inflated?.length !== total || unread !== trailer.length) return undefined;
    let end = 0;
    const contents = sizes.map((size) => {
      end += size;
      return inflated.subarray(end - size, end);
    });
    // zlib does not say where a member ended, and two wrong sizes that add up would shift all that lies between them.
    return inputs.every((input, at) => crc32(contents[at] as Buffer) === statedChecksum(input)) ? contents : undefined;
  } catch {
    return undefined;
  }
}
