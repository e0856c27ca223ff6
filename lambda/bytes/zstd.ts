import { type Chunks, inPieces } from './chunks.ts';
import { UnreadableError } from './unreadable.ts';

/** The decoder keeps a whole window in memory, and misreads references that reach back further than this. */
export const MAX_ZSTD_WINDOW_BYTES = 32 * 2 ** 20;

// The decoder inflates all that it is given at once, and four bytes can stand for 128 KiB.
const INPUT_STEP_BYTES = 512;

/** Inflates every frame. Node's own decoder is missing from Node 20 and stops after the first frame. */
export async function* unzstd(input: Chunks): Chunks {
  const { Decompress } = await import('fzstd');
  const inflated: Buffer[] = [];
  const decoder = new Decompress((chunk) => {
    if (windowBytesOf(decoder) > MAX_ZSTD_WINDOW_BYTES) {
      const limit = `${MAX_ZSTD_WINDOW_BYTES / 2 ** 20} MiB`;
      throw new UnreadableError('too_large', `its zstd window is over ${limit}; compress it without --long or --ultra`);
    }
    inflated.push(Buffer.from(chunk));
  });

  function* step(piece: Uint8Array, last: boolean): Iterable<Buffer> {
    try {
      decoder.push(piece, last);
    } catch (error) {
      yield* inflated;
      if (error instanceof UnreadableError) throw error;
      throw new UnreadableError('corrupt', `the zstd data is corrupt or cut off (${(error as Error).message})`);
    }
    yield* inflated.splice(0);
  }

  for await (const piece of inPieces(input, INPUT_STEP_BYTES)) yield* step(piece, false);
  yield* step(new Uint8Array(0), true);
}

/** The decoder has no option for a limit, and only it knows where a frame starts, so this looks at its state. */
function windowBytesOf(decoder: object): number {
  return (decoder as { s?: { w?: Uint8Array } }).s?.w?.length ?? 0;
}
