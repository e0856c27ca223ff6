/**
 * Node's zlib binding, called directly, which is undocumented but the same from Node 20 to 26. Its stream works ahead on
 * another thread, so that its buffers live until a full collection, and libraries that wrap the binding copy the output
 * and cannot bound it. On well-compressed logs, either costs 7% of all CPU or more.
 */
import type { Transform } from 'node:stream';
import { constants } from 'node:zlib';

export interface Codec {
  readonly name: string;
  readonly finishFlush: number;
  createEngine(options: { chunkSize: number }): Transform;
}

interface Binding {
  reset(): void;
  readonly _handle: {
    writeSync(flush: number, ...spans: [Buffer, number, number, Buffer, number, number]): void;
  };
  /** What the last call left: room in the output, and unread input. */
  readonly _writeState: readonly [number, number];
}

export const CHUNK_BYTES = 96 * 1024;

const NOTHING = Buffer.alloc(0);

/** Inflates members or frames into chunks of one size. Its methods throw zlib's own errors. */
export class Inflater {
  /** How much input has been inflated without fault. It stops short at a zero byte after a member. */
  bytesRead = 0;
  private readonly engine: Transform & Binding;
  private readonly finishFlush: number;
  private chunk: Buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES);
  private filled = 0;

  constructor({ createEngine, finishFlush }: Codec) {
    this.engine = createEngine({ chunkSize: constants.Z_MIN_CHUNK }) as Transform & Binding;
    this.finishFlush = finishFlush;
    // A fault is thrown at once, and the event comes later.
    this.engine.on('error', () => {});
  }

  /** Gives the chunks that the input fills. */
  *write(input: Buffer): Iterable<Buffer> {
    let at = this.step(constants.Z_NO_FLUSH, input, 0);
    while (this.filled === CHUNK_BYTES) {
      yield this.chunk;
      this.chunk = Buffer.allocUnsafeSlow(CHUNK_BYTES);
      this.filled = 0;
      at = this.step(constants.Z_NO_FLUSH, input, at);
    }
  }

  /** Starts anew, and inflates a whole input into one buffer. Undefined if that takes more than `mostBytes`. */
  inflateAll(input: Buffer, expectedBytes: number, mostBytes: number): Buffer | undefined {
    this.engine.reset();
    this.bytesRead = this.filled = 0;
    // Room that is left over shows that nothing more will come.
    this.chunk = Buffer.allocUnsafe(Math.min(expectedBytes, mostBytes) + constants.Z_MIN_CHUNK);
    let at = this.step(this.finishFlush, input, 0);
    while (this.filled === this.chunk.length && this.filled <= mostBytes) {
      this.chunk = Buffer.concat([this.chunk], Math.min(this.filled * 2, mostBytes + 1));
      at = this.step(this.finishFlush, input, at);
    }
    const inflated = this.filled <= mostBytes ? this.rest : undefined;
    this.chunk = NOTHING;
    return inflated;
  }

  /** Throws if the input stopped inside a member. */
  end(): void {
    this.step(this.finishFlush, NOTHING, 0);
  }

  /** What has been inflated since the last full chunk, also after a fault. */
  get rest(): Buffer {
    return this.chunk.subarray(0, this.filled);
  }

  [Symbol.dispose](): void {
    this.engine.destroy();
  }

  /** Returns how far it got in the input. */
  private step(flush: number, input: Buffer, at: number): number {
    const { engine, chunk, filled } = this;
    engine._handle.writeSync(flush, input, at, input.length - at, chunk, filled, chunk.length - filled);
    if (engine.errored) throw engine.errored;
    const reached = input.length - engine._writeState[1];
    this.filled = chunk.length - engine._writeState[0];
    this.bytesRead += reached - at;
    return reached;
  }
}
