import { createGunzip, type Gunzip } from 'node:zlib';
import { type Chunks, skipBytes } from './chunks.ts';
import { UnreadableError } from './unreadable.ts';

const SALVAGE_STEP_BYTES = 4;

class GzipFault extends UnreadableError {
  /** How much input had been inflated without fault. */
  readonly soundBytes: number;
  readonly cutOff: boolean;

  constructor(reason: string, soundBytes: number, cutOff: boolean) {
    super('corrupt', cutOff ? 'the gzip data is cut off' : `the gzip data is corrupt (${reason})`);
    this.soundBytes = soundBytes;
    this.cutOff = cutOff;
  }
}

/** Inflates every member. Damaged data gives all that is readable before it throws; `reopen` reads the input again. */
export async function* gunzip(input: Chunks, reopen: () => Chunks, chunkSize: number): Chunks {
  let given = 0;
  try {
    for await (const chunk of inflateMembers(input, chunkSize)) {
      given += chunk.length;
      yield chunk;
    }
  } catch (error) {
    if (!(error instanceof GzipFault) || error.cutOff) throw error;
    // zlib discards the output of the step that fails, so walk up to the fault again in small steps.
    yield* skipBytes(inflateMembers(slowFrom(reopen(), error.soundBytes), chunkSize), given);
    throw error;
  }
}

async function* slowFrom(input: Chunks, offset: number): Chunks {
  let left = offset;
  for await (const chunk of input) {
    if (left > 0) yield chunk.subarray(0, left);
    for (let at = left; at < chunk.length; at += SALVAGE_STEP_BYTES) yield chunk.subarray(at, at + SALVAGE_STEP_BYTES);
    left = Math.max(0, left - chunk.length);
  }
}

async function* inflateMembers(input: Chunks, chunkSize: number): Chunks {
  const stream = createGunzip({ chunkSize });
  const feeding = feed(stream, input);
  try {
    yield* stream;
  } catch (error) {
    // The iterator of a failed stream leaves behind what was already inflated.
    for (let chunk = stream.read(); chunk; chunk = stream.read()) yield chunk;
    const { code, message } = error as NodeJS.ErrnoException;
    throw code?.startsWith('Z_') ? new GzipFault(message, stream.bytesWritten, code === 'Z_BUF_ERROR') : error;
  }
  if (!(await feeding)) throw new UnreadableError('corrupt', 'the gzip data is followed by something else');
}

/** Resolves to false if zlib, which stops at a zero byte after a member, left anything but zeros unread. */
async function feed(stream: Gunzip, input: Chunks): Promise<boolean> {
  let fed = 0;
  let padded = false;
  try {
    for await (const chunk of input) {
      if (!padded) {
        // One write at a time: zlib would take a last chunk and the end together, and lose it if it is cut off.
        await new Promise<void>((resolve) => {
          const done = (): void => {
            stream.off('close', done);
            resolve();
          };
          stream.once('close', done).write(chunk, done);
        });
      }
      const unread = chunk.subarray(Math.max(0, stream.bytesWritten - fed));
      fed += chunk.length;
      padded = stream.bytesWritten < fed;
      if (unread.some((byte) => byte !== 0)) return false;
      if (stream.destroyed && !padded) return true;
    }
    stream.end();
    return true;
  } catch (error) {
    if (padded) return false;
    stream.destroy(error as Error);
    return true;
  }
}
