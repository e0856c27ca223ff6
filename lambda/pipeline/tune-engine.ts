import { setFlagsFromString } from 'node:v8';
import { keepHeapLean } from './lean-heap.ts';

/** For a process that will run the pipeline for long. */
export function tuneEngine(): void {
  keepHeapLean();
  // Twice V8's usual limits. Each stage is many small steps, and the calls between them cost up to 7% of the CPU.
  setFlagsFromString('--max-inlined-bytecode-size=900');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=2000');
  // With it, a time in milliseconds is converted to an integer and back for each digit that is added to it.
  setFlagsFromString('--no-additive-safe-int-feedback');
}
