import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

/** It doubles, so this means 8 MiB. Smaller makes collections too frequent; larger only holds more garbage. */
const YOUNG_GENERATION_BYTES = 6 * 2 ** 20;
const CHECK_EVERY_MS = 25;

let mayGrow: boolean | undefined;

/**
 * Keeps V8 from growing its heap to suit the machine: left alone, it holds over 100 MiB of garbage in a long run. The
 * proper limit is a start-up flag, which Lambda sets itself, so growth is switched off whenever the size is reached.
 */
export function keepHeapLean(): void {
  if (mayGrow !== undefined) return;
  setFlagsFromString('--heap-growing-percent=60');
  // With so little surviving, waking threads to help costs more CPU than the collection itself.
  setFlagsFromString('--no-parallel-scavenge');
  steerGrowth();
  setInterval(steerGrowth, CHECK_EVERY_MS).unref();
}

function steerGrowth(): void {
  const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space');
  const isSmall = young !== undefined && young.space_used_size + young.space_available_size < YOUNG_GENERATION_BYTES;
  if (isSmall !== mayGrow) setFlagsFromString(`--semi-space-growth-factor=${isSmall ? 2 : 1}`);
  mayGrow = isSmall;
}
