import { constants, createZstdDecompress } from 'node:zlib';
import type { Chunks } from './chunks.ts';
import type { Codec } from './inflater.ts';
import { inflateWithSalvage } from './salvage.ts';
import { UnreadableError } from './unreadable.ts';

/** The decoder keeps a whole window in memory. */
export const MAX_ZSTD_WINDOW_BYTES = 32 * 2 ** 20;

const ZSTD: Codec = {
  name: 'zstd',
  finishFlush: constants.ZSTD_e_end,
  createEngine: (options) =>
    createZstdDecompress({ ...options, params: { [constants.ZSTD_d_windowLogMax]: Math.log2(MAX_ZSTD_WINDOW_BYTES) } }),
};

/** Inflates every frame. Damaged data gives all that is readable before it throws; `reopen` reads the input again. */
export async function* unzstd(input: Chunks, reopen: () => Chunks): Chunks {
  try {
    yield* inflateWithSalvage(ZSTD, [() => input], reopen);
  } catch (error) {
    const cause = (error as Error).cause as NodeJS.ErrnoException | undefined;
    if (cause?.code !== 'ZSTD_error_frameParameter_windowTooLarge') throw error;
    const limit = `${MAX_ZSTD_WINDOW_BYTES / 2 ** 20} MiB`;
    throw new UnreadableError('too_large', `its zstd window is over ${limit}; compress it without --long or --ultra`);
  }
}
