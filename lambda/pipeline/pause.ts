import { setImmediate as nextTurn } from 'node:timers/promises';

const WORK_BETWEEN_PAUSES = 64 * 1024;
const MOST_STEPS_BETWEEN_PAUSES = 32;

let workSincePause = 0;

/** Input that has already arrived never waits, so without a pause no request would move and garbage would pile up. */
export async function pauseAfter(bytesRead: number): Promise<void> {
  workSincePause += Math.max(bytesRead, WORK_BETWEEN_PAUSES / MOST_STEPS_BETWEEN_PAUSES);
  if (workSincePause < WORK_BETWEEN_PAUSES) return;
  workSincePause = 0;
  await nextTurn();
}
