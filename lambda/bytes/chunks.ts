export type Chunks = AsyncIterable<Buffer>;

/** Bytes that can be read again, and in part: one version of an object, a file or a buffer. */
export interface StoredBytes {
  readonly size: number;
  /** The bytes from `start` up to, but without, `end`. */
  read(start: number, end: number): Chunks;
}

export function bytesInMemory(bytes: Buffer): StoredBytes {
  return {
    size: bytes.length,
    async *read(start, end) {
      yield bytes.subarray(start, end);
    },
  };
}

/** Disposing of it lets go of a stream that will not be read to its end. */
export interface Peeked extends AsyncDisposable {
  /** The first bytes: as many as were asked for, unless the stream ends or fails sooner. */
  readonly head: Buffer;
  /** The whole stream, head included. A failure while peeking is thrown here, after the bytes before it. */
  readonly chunks: Chunks;
}

export async function peek(stream: Chunks, length: number): Promise<Peeked> {
  const iterator = stream[Symbol.asyncIterator]();
  const taken: Buffer[] = [];
  let takenLength = 0;
  let failure: { error: unknown } | undefined;
  try {
    while (takenLength < length) {
      const next = await iterator.next();
      if (next.done) break;
      taken.push(next.value);
      takenLength += next.value.length;
    }
  } catch (error) {
    // What is guessed from a head must not depend on where a connection happened to drop.
    if (takenLength === 0 || (error as Error).name !== 'UnreadableError') throw error;
    failure = { error };
  }
  const close = async (): Promise<void> => void (await iterator.return?.());

  async function* replay(): Chunks {
    try {
      yield* taken.splice(0);
      if (failure) throw failure.error;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await close();
    }
  }
  return { head: Buffer.concat(taken, Math.min(length, takenLength)), chunks: replay(), [Symbol.asyncDispose]: close };
}

/** The stream without its first `length` bytes. `onSkipped` is called as they go by, and may throw to stop. */
export async function* skipBytes(stream: Chunks, length: number, onSkipped?: () => void): Chunks {
  let left = length;
  for await (const chunk of stream) {
    if (left < chunk.length) yield left > 0 ? chunk.subarray(left) : chunk;
    else onSkipped?.();
    left = Math.max(0, left - chunk.length);
  }
}

/** The stream in pieces of at most `length` bytes. */
export async function* inPieces(stream: Chunks, length: number): Chunks {
  for await (const chunk of stream) {
    for (let at = 0; at < chunk.length; at += length) yield chunk.subarray(at, at + length);
  }
}

export async function collect(stream: Chunks): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of stream) chunks.push(chunk);
  return Buffer.concat(chunks);
}
