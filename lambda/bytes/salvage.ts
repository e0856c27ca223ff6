import { type Chunks, skipBytes } from './chunks.ts';
import { type Codec, Inflater } from './inflater.ts';
import { UnreadableError } from './unreadable.ts';

const SALVAGE_STEP_BYTES = 4;
const CODEC_ERROR = /^Z(?:STD)?_/;

class InflateFault extends UnreadableError {
  /** How much input had been inflated without fault. */
  readonly soundBytes: number;
  readonly cutOff: boolean;

  constructor({ name }: Codec, cause: NodeJS.ErrnoException, soundBytes: number) {
    const cutOff = cause.code === 'Z_BUF_ERROR';
    super('corrupt', `the ${name} data is ${cutOff ? 'cut off' : `corrupt (${cause.message})`}`);
    this.cause = cause;
    this.soundBytes = soundBytes;
    this.cutOff = cutOff;
  }
}

/**
 * Inflates each reading of the input in turn until one is sound, and gives no byte twice. If none is, it gives all that
 * is readable before it throws. `reopen` repeats the last reading.
 */
export async function* inflateWithSalvage(
  codec: Codec,
  readings: readonly (() => Chunks)[],
  reopen: () => Chunks,
): Chunks {
  let given = 0;
  async function* unseen(input: Chunks): Chunks {
    const inflated = inflateAll(codec, input);
    for await (const chunk of given > 0 ? skipBytes(inflated, given) : inflated) {
      given += chunk.length;
      yield chunk;
    }
  }

  let fault: InflateFault | undefined;
  for (const open of readings) {
    try {
      return yield* unseen(open());
    } catch (error) {
      if (!(error instanceof InflateFault)) throw error;
      fault = error;
    }
  }
  // The output of the step that fails is discarded, so walk up to the fault again in small steps.
  if (fault && !fault.cutOff) yield* unseen(slowFrom(reopen(), fault.soundBytes));
  throw fault;
}

async function* slowFrom(input: Chunks, offset: number): Chunks {
  let left = offset;
  for await (const chunk of input) {
    if (left > 0) yield chunk.subarray(0, left);
    for (let at = left; at < chunk.length; at += SALVAGE_STEP_BYTES) yield chunk.subarray(at, at + SALVAGE_STEP_BYTES);
    left = Math.max(0, left - chunk.length);
  }
}

async function* inflateAll(codec: Codec, input: Chunks): Chunks {
  using inflater = new Inflater(codec);
  let fault: unknown;
  try {
    let fed = 0;
    for await (const piece of input) {
      if (inflater.bytesRead === fed) for (const chunk of inflater.write(piece)) yield chunk;
      const unread = piece.subarray(Math.max(0, inflater.bytesRead - fed));
      fed += piece.length;
      if (unread.some((byte) => byte !== 0)) {
        throw new UnreadableError('corrupt', `the ${codec.name} data is followed by something else`);
      }
    }
    inflater.end();
  } catch (error) {
    const cause = error as NodeJS.ErrnoException;
    fault = CODEC_ERROR.test(cause.code ?? '') ? new InflateFault(codec, cause, inflater.bytesRead) : error;
  }
  if (inflater.rest.length > 0) yield inflater.rest;
  if (fault) throw fault;
}
