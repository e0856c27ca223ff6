import type { Clock } from '../subscriber/logs-api.ts';
import type { Objectives } from './objectives.ts';

const POLL_MS = 2000;
const JUDGED_SPAN_MS = 3_600_000;

/** Epoch milliseconds: `from` is included and `to` is not. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** A line is known by its time, which it keeps all the way. */
export interface Canary {
  readonly clock: Clock;
  readonly objectives: Objectives;
  write(time: number): Promise<void>;
  /** The lines that CloudWatch accepted. */
  written(span: Span): Promise<number[]>;
  /** The lines that a search finds. */
  searchable(span: Span): Promise<number[]>;
  publish(metric: 'CanaryDeliveredPercent' | 'CanarySearchableSeconds', value: number): void;
  warn(message: string, reason: string): void;
}

/** Sends a line and times it. It also counts the earlier lines, which tells a slow pipeline from one that loses. */
export async function runCanary(canary: Canary): Promise<void> {
  const sentAt = canary.clock.now();
  await canary.write(sentAt);
  const outcomes = await Promise.allSettled([timeLine(canary, sentAt), countDelivered(canary, sentAt)]);
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}

async function timeLine(canary: Canary, sentAt: number): Promise<void> {
  const { clock, objectives } = canary;
  for (;;) {
    await clock.sleep(POLL_MS);
    const { found, reason = 'it has not arrived' } = await search(canary, { from: sentAt, to: sentAt + 1 });
    const waited = clock.now() - sentAt;
    if (found.length === 0 && waited < objectives.giveUpAfter) continue;
    if (found.length === 0) canary.warn('gave up waiting for the line', reason);
    return canary.publish('CanarySearchableSeconds', waited / 1000);
  }
}

async function countDelivered(canary: Canary, now: number): Promise<void> {
  const to = now - canary.objectives.deliveredWithin;
  const span = { from: to - JUDGED_SPAN_MS, to };
  // A write that the SDK retried can have been accepted twice.
  const written = new Set(await canary.written(span));
  if (written.size === 0) return;
  const { found, reason = 'they have not arrived' } = await search(canary, span);
  const missing = [...written].filter((time) => !found.includes(time));
  const times = missing.map((time) => new Date(time).toISOString());
  if (missing.length > 0) canary.warn(`cannot find the lines of ${times.join(', ')}`, reason);
  canary.publish('CanaryDeliveredPercent', (100 * (written.size - missing.length)) / written.size);
}

/** To those who search, a cluster that cannot be asked has none of their lines. */
function search(canary: Canary, span: Span): Promise<{ found: number[]; reason?: string }> {
  return canary.searchable(span).then(
    (found) => ({ found }),
    (error: Error) => ({ found: [], reason: error.message }),
  );
}
