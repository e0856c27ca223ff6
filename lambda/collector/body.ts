import { createHash } from 'node:crypto';
import { bytesInMemory } from '../bytes/chunks.ts';
import { inflate } from '../bytes/inflate.ts';
import { UnreadableError } from '../bytes/unreadable.ts';
import { detectLayout, isParquet } from '../records/layout.ts';
import { Refusal } from './refusal.ts';

const MIB = 2 ** 20;
/** Lambda takes 6 MiB, in which a binary body counts a third more. Past that, AWS refuses it in its own words. */
export const MAX_BODY_BYTES: number = 4 * MIB;
export const MAX_CONTENT_BYTES: number = 64 * MIB;

const ENCODINGS = /^(?:identity|(?:x-)?gzip|zstd)?$/i;

/**
 * Reads a body as a consumer will, so that the sender hears of what would otherwise be parked. Returns a digest of the
 * inflated content: a retry that is compressed anew has other bytes, since gzip records the time.
 */
export async function inspectBody(body: Buffer, encoding = ''): Promise<string> {
  if (body.length > MAX_BODY_BYTES) {
    throw new Refusal(413, `the body is over ${MAX_BODY_BYTES / MIB} MiB: gzip it, or send smaller batches`);
  }
  if (!ENCODINGS.test(encoding)) throw new Refusal(415, 'send the body as it is, or with gzip or zstd');
  try {
    return await digestContent(body);
  } catch (error) {
    if (!(error instanceof UnreadableError)) throw error;
    const status = error.code === 'too_large' ? 413 : error.code === 'binary' ? 415 : 400;
    throw new Refusal(status, `the body cannot be read: ${error.message}`);
  }
}

async function digestContent(body: Buffer): Promise<string> {
  await using content = await inflate(bytesInMemory(body));
  if (isParquet(content.head)) throw new Refusal(415, 'the body is Parquet: send JSON lines, GELF or text');
  // Such a payload names its own log group, and so would choose its own project and ids.
  if (detectLayout(content.head).payloads) throw new Refusal(415, 'CloudWatch Logs payloads are not taken here');
  const hash = createHash('sha256');
  let length = 0;
  for await (const chunk of content.chunks) {
    length += chunk.length;
    if (length > MAX_CONTENT_BYTES) {
      throw new Refusal(413, `the body inflates to over ${MAX_CONTENT_BYTES / MIB} MiB: send smaller batches`);
    }
    hash.update(chunk);
  }
  return hash.digest('hex');
}
