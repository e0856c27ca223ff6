import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** It doubles, so this means 8 MiB. Smaller makes collections too frequent; larger only holds more garbage. */
const YOUNG_GENERATION_BYTES = 6 * 2 ** 20;
/** With less, each large batch of payloads brings on a full collection. With more, they pass 200 MiB. */
const OLD_GENERATION_BYTES = 40 * 2 ** 20;
/** Over what full collections leave, where that is too much for the size above. */
const LEAST_GROWTH = 1.4;
const MOST_DEAD_BUFFER_BYTES = 16 * 2 ** 20;
const CHECK_EVERY_MS = 20;

const flags = new Map<string, number>();
let oldBytes = 0;
/** What the last two full collections left. One alone may have come at a bad moment. */
let survivals: readonly [number, number] = [0, 0];
let liveBufferBytes = Number.POSITIVE_INFINITY;
let collectGarbage: NodeJS.GCFunction | undefined;

/**
 * Keeps V8 from growing its heap to suit the machine: left alone, it holds over 100 MiB of garbage in a long run. The
 * proper limits are start-up flags, which Lambda sets itself, so they are enforced from here instead.
 */
export function keepHeapLean(): void {
  if (flags.size > 0) return;
  // With so little surviving, waking threads to help costs more CPU than the collection itself.
  setFlagsFromString('--no-parallel-scavenge');
  setFlagsFromString('--no-concurrent-array-buffer-sweeping');
  // Events that wait for their index all survive, from which V8 would learn to make every later one in the old generation.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // A collection between two invocations finds no event, forgets their layouts, and so throws compiled code away.
  setFlagsFromString('--memory-reducer-gc-count=0');
  // V8's own limit is only for long stretches with no timer.
  setFlagsFromString('--heap-growing-percent=300');
  steerGrowth();
  setInterval(() => {
    steerGrowth();
    releaseBuffers();
  }, CHECK_EVERY_MS).unref();
}

function steerGrowth(): void {
  const spaces = getHeapSpaceStatistics();
  const young = spaces.find(({ space_name }) => space_name === 'new_space');
  const isSmall = young !== undefined && young.space_used_size + young.space_available_size < YOUNG_GENERATION_BYTES;
  setFlag('semi-space-growth-factor', isSmall ? 2 : 1);

  const before = oldBytes;
  oldBytes = spaces.reduce(
    (sum, { space_name, space_used_size }) => sum + (space_name.startsWith('new_') ? 0 : space_used_size),
    0,
  );
  if (oldBytes < before) survivals = [survivals[1], oldBytes];
  const limit = Math.max(OLD_GENERATION_BYTES, Math.min(...survivals) * LEAST_GROWTH);
  // This starts a collection. One by `gc` would come between two payloads, find no event, and throw compiled code away.
  setFlag('incremental-marking-hard-trigger', oldBytes > limit ? 1 : 0);
}

function setFlag(name: string, value: number): void {
  if (flags.get(name) !== value) setFlagsFromString(`--${name}=${value}`);
  flags.set(name, value);
}

/** Buffers lie outside the heap, and V8 lets 64 MiB of dead ones gather before it looks for them. */
function releaseBuffers(): void {
  const bufferBytes = getHeapStatistics().external_memory;
  liveBufferBytes = Math.min(liveBufferBytes, bufferBytes);
  if (bufferBytes - liveBufferBytes < MOST_DEAD_BUFFER_BYTES) return;
  if (!collectGarbage) {
    setFlagsFromString('--expose-gc');
    collectGarbage = runInNewContext('gc') as NodeJS.GCFunction;
  }
  collectGarbage({ type: 'minor' });
  if (getHeapStatistics().external_memory - liveBufferBytes < MOST_DEAD_BUFFER_BYTES / 2) return;
  collectGarbage();
  liveBufferBytes = Number.POSITIVE_INFINITY;
}
