import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

/** Smaller makes collections too frequent; larger only holds more garbage. */
const YOUNG_GENERATION_BYTES = 12 * 2 ** 20;
const CHECK_EVERY_MS = 25;

let watching = false;

/**
 * Keeps V8 from growing its heap to suit the machine: left alone, it holds over 100 MiB of garbage in a long run. The
 * proper limit is a start-up flag, which Lambda sets itself, so growth is switched off whenever the size is reached.
 */
export function keepHeapLean(): void {
  if (watching) return;
  watching = true;
  setFlagsFromString('--heap-growing-percent=50');
  // With so little surviving, waking threads to help costs more CPU than the collection itself.
  setFlagsFromString('--no-parallel-scavenge');
  let mayGrow = true;
  setInterval(() => {
    const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space');
    const isSmall = young !== undefined && young.space_used_size + young.space_available_size < YOUNG_GENERATION_BYTES;
    if (isSmall === mayGrow) return;
    mayGrow = isSmall;
    setFlagsFromString(`--semi-space-growth-factor=${mayGrow ? 2 : 1}`);
  }, CHECK_EVERY_MS).unref();
}
