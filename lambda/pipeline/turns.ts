import pLimit from 'p-limit';

/** Longer than a small input takes when nothing keeps it waiting. */
const TURN_MS = 100;

export type InTurn = (read: () => Promise<void>) => Promise<void>;

/**
 * Runs one read at a time, and lets the next start beside one that is slow. Reads that alternate keep each other's
 * buffers alive into the old generation, and so bring on full collections.
 */
export function takingTurns(mostAtOnce: number): InTurn {
  const running = pLimit(mostAtOnce);
  let turnOver = Promise.resolve();
  return (read) =>
    running(async () => {
      const turnBefore = turnOver;
      const { promise, resolve: endTurn } = Promise.withResolvers<void>();
      turnOver = promise;
      await turnBefore;
      const timer = setTimeout(endTurn, TURN_MS);
      try {
        await read();
      } finally {
        clearTimeout(timer);
        endTurn();
      }
    });
}
