import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until `probe` gives something truthy, and returns it. An error from `probe` ends the wait. */
export async function until<Value>(
  what: string | (() => string),
  probe: () => Value | false | undefined | Promise<Value | false | undefined>,
  { timeoutMs = 120_000, everyMs = 50 } = {},
): Promise<Value> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (performance.now() > deadline) {
      throw new Error(`Waited ${timeoutMs / 1000} s for ${typeof what === 'string' ? what : what()}`);
    }
    await sleep(everyMs);
  }
}
