import { bytesInMemory, type Chunks, inPieces, type Peeked, peek, type StoredBytes } from './chunks.ts';
import { compressionOf } from './compression.ts';
import { gunzip, gunzipIfSound } from './gzip.ts';
import { UnreadableError } from './unreadable.ts';
import { unzstd } from './zstd.ts';

export const HEAD_BYTES = 16 * 1024;
export const MAX_COMPRESSION_LAYERS = 4;
export const MAX_INFLATED_BYTES = 64 * 2 ** 30;
/** Even a file of one repeated log line stays under 500. It applies once `RATIO_FREE_BYTES` have come out. */
export const MAX_COMPRESSION_RATIO = 800;
export const RATIO_FREE_BYTES = 16 * 2 ** 20;

const INPUT_PIECE_BYTES = 64 * 1024;
const MOST_INFLATED_AT_ONCE = 256 * 1024;

const DECODERS: Record<'gzip' | 'zstd', (input: Chunks, reopen: () => Chunks) => Chunks> = {
  gzip: gunzip,
  zstd: unzstd,
};

export interface Content extends Peeked {
  /** If not, offsets in the content are offsets in the stored bytes. */
  readonly compressed: boolean;
}

/** Takes off every layer of compression, each told by its first bytes. */
export async function inflate(stored: StoredBytes, layersOff = 0): Promise<Content> {
  let storedBytesRead = 0;
  async function* counted(): Chunks {
    for await (const piece of inPieces(stored.read(0, stored.size), INPUT_PIECE_BYTES)) {
      storedBytesRead += piece.length;
      yield piece;
    }
  }

  let open = counted;
  let layer = await peek(open(), HEAD_BYTES);
  for (let layers = layersOff; ; layers++) {
    const compression = compressionOf(layer.head);
    if (!compression) return { ...layer, compressed: layers > 0 };
    const decode = DECODERS[compression];
    if (layers === MAX_COMPRESSION_LAYERS) {
      await layer[Symbol.asyncDispose]();
      throw new UnreadableError('too_large', `it is compressed more than ${MAX_COMPRESSION_LAYERS} times over`);
    }
    const isAllRead = layers === layersOff && layer.head.length === stored.size;
    const inflated = isAllRead && decode === gunzip ? gunzipIfSound(layer.head, MOST_INFLATED_AT_ONCE) : undefined;
    if (inflated) {
      await layer[Symbol.asyncDispose]();
      return inflate(bytesInMemory(inflated), layers + 1);
    }
    const reopen = open;
    open = () => decode(reopen(), reopen);
    layer = await peek(
      withinLimits(decode(layer.chunks, reopen), () => storedBytesRead),
      HEAD_BYTES,
    );
  }
}

async function* withinLimits(inflated: Chunks, storedBytesRead: () => number): Chunks {
  let total = 0;
  for await (const chunk of inflated) {
    total += chunk.length;
    if (total > MAX_INFLATED_BYTES) {
      throw new UnreadableError('too_large', `it inflates to more than ${MAX_INFLATED_BYTES / 2 ** 30} GiB`);
    }
    if (total > RATIO_FREE_BYTES && total > storedBytesRead() * MAX_COMPRESSION_RATIO) {
      throw new UnreadableError('too_large', `it inflates to more than ${MAX_COMPRESSION_RATIO} times its size`);
    }
    yield chunk;
  }
}
