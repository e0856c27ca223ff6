import { getHeapSpaceStatistics, getHeapStatistics, type HeapSpaceInfo, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** The text of a batch and what is parsed from it just fit. Larger only holds more garbage. */
const YOUNG_GENERATION_BYTES = 14 * 2 ** 20;
/** The code and two batches of payloads. Room for a third saves 1% of the CPU and takes 10 MiB. */
const OLD_GENERATION_BYTES = 32 * 2 ** 20;
/** Over what full collections leave, where that is too much for the size above. */
const LEAST_GROWTH = 1.4;
const MOST_DEAD_BUFFER_BYTES = 16 * 2 ** 20;
const CHECK_EVERY_MS = 20;
/** Growing takes as long as a small first invocation, so it waits for this much allocation. */
const FIRST_GROWTH_AFTER_BYTES = 128 * 2 ** 20;
/** A start-up flag can forbid the growth, and each try costs a collection. */
const BYTES_BETWEEN_GROWTHS = 256 * 2 ** 20;
const LARGE_BATCH_BYTES = 2 ** 20;
const LARGE_BUFFER_BYTES = 4 * 2 ** 20;
/** For what the runtime allocates besides. */
const BATCH_MARGIN_BYTES = 3 * 2 ** 20;
const SLOT_BYTES = 8;

let isStarted = false;
let nextGrowthAtBytes = FIRST_GROWTH_AFTER_BYTES;
/** What the last two full collections left. One alone may have come at a bad moment. */
let survivals: readonly [number, number] = [0, 0];
let liveBufferBytes = Number.POSITIVE_INFINITY;
let gc: NodeJS.GCFunction | undefined;

/**
 * Keeps V8 from growing its heap to suit the machine: left alone, it holds over 100 MiB of garbage in a long run. The
 * proper limits are start-up flags, which Lambda sets itself, so they are enforced from here instead.
 */
export function keepHeapLean(): void {
  if (isStarted) return;
  isStarted = true;
  // With so little surviving, waking threads to help costs more CPU than the collection itself.
  setFlagsFromString('--no-parallel-scavenge');
  setFlagsFromString('--no-concurrent-array-buffer-sweeping');
  // Events that wait for their index all survive, from which V8 would learn to make every later one in the old generation.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // A collection that V8 starts in a pause throws compiled code away.
  setFlagsFromString('--memory-reducer-gc-count=0');
  // V8's own limit is only for long stretches with no timer.
  setFlagsFromString('--heap-growing-percent=300');
  setGrowthFactor(1);
  setInterval(() => {
    const spaces = getHeapSpaceStatistics();
    growYoungGeneration(spaces);
    limitOldGeneration(spaces);
    releaseBuffers();
  }, CHECK_EVERY_MS).unref();
}

/**
 * The runtime holds a batch as text while it parses it. A collection in between would move that text to the old
 * generation, which only a full collection clears. So room for both is made beforehand.
 */
export function makeRoomForBatch(bytes: number): void {
  if (bytes < LARGE_BATCH_BYTES) return;
  const room = youngIn(getHeapSpaceStatistics())?.space_available_size ?? 0;
  if (room < 2 * bytes + BATCH_MARGIN_BYTES) collectGarbage('minor');
}

/** For a Parquet row group. The one before, and what was decoded of it, would otherwise be held beside it. */
export function makeRoomForBuffer(bytes: number): void {
  if (isStarted && bytes >= LARGE_BUFFER_BYTES) collectGarbage('major');
}

function youngIn(spaces: readonly HeapSpaceInfo[]): HeapSpaceInfo | undefined {
  return spaces.find(({ space_name }) => space_name === 'new_space');
}

/** At the start, and after a pause has shrunk it. In one step, since a large batch would double it twice between checks. */
function growYoungGeneration(spaces: readonly HeapSpaceInfo[]): void {
  const young = youngIn(spaces);
  const size = young ? young.space_used_size + young.space_available_size : YOUNG_GENERATION_BYTES;
  const factor = Math.floor(YOUNG_GENERATION_BYTES / size);
  if (factor <= 1) return;
  const allocated = getHeapStatistics().total_allocated_bytes;
  if (allocated < nextGrowthAtBytes) return;
  nextGrowthAtBytes = allocated + BYTES_BETWEEN_GROWTHS;
  // It grows only after more than its size has survived.
  const survivor = new Array(Math.ceil(size / SLOT_BYTES) + 1);
  setGrowthFactor(factor);
  collectGarbage('minor');
  setGrowthFactor(1);
  survivor.length = 0;
}

function limitOldGeneration(spaces: readonly HeapSpaceInfo[]): void {
  if (oldBytesIn(spaces) < Math.max(OLD_GENERATION_BYTES, Math.min(...survivals) * LEAST_GROWTH)) return;
  // All at once: while V8 marks bit by bit, young garbage piles up without limit.
  collectGarbage('major');
  survivals = [survivals[1], oldBytesIn(getHeapSpaceStatistics())];
}

function oldBytesIn(spaces: readonly HeapSpaceInfo[]): number {
  const old = spaces.filter(({ space_name }) => !space_name.startsWith('new_'));
  return old.reduce((sum, { space_used_size }) => sum + space_used_size, 0);
}

function setGrowthFactor(factor: number): void {
  setFlagsFromString(`--semi-space-growth-factor=${factor}`);
}

/** Buffers lie outside the heap, and V8 lets 64 MiB of dead ones gather before it looks for them. */
function releaseBuffers(): void {
  const bufferBytes = getHeapStatistics().external_memory;
  liveBufferBytes = Math.min(liveBufferBytes, bufferBytes);
  if (bufferBytes - liveBufferBytes < MOST_DEAD_BUFFER_BYTES) return;
  collectGarbage('minor');
  if (getHeapStatistics().external_memory - liveBufferBytes < MOST_DEAD_BUFFER_BYTES / 2) return;
  collectGarbage('major');
  liveBufferBytes = Number.POSITIVE_INFINITY;
}

function collectGarbage(type: 'minor' | 'major'): void {
  if (!gc) {
    setFlagsFromString('--expose-gc');
    gc = runInNewContext('gc') as NodeJS.GCFunction;
  }
  gc({ type });
}
