import pLimit from 'p-limit';
import type { Clock } from '../subscriber/logs-api.ts';

const FEEDS_AT_ONCE = 4;

/** One invocation's allowance of time and bytes, and what was done with it. */
export class Shift {
  /** Objects or events. */
  count = 0;
  bytes = 0;
  readonly faults: { source: string; error: string }[] = [];
  /** Count, but send nothing. */
  readonly dryRun: boolean;
  private readonly clock: Clock;
  private readonly endsAt: number;
  private readonly mostBytes: number;

  constructor(clock: Clock, limits: { readonly ms: number; readonly bytes?: number; readonly dryRun?: boolean }) {
    this.clock = clock;
    this.endsAt = clock.now() + limits.ms;
    this.mostBytes = limits.bytes ?? Number.POSITIVE_INFINITY;
    this.dryRun = limits.dryRun ?? false;
  }

  get isOver(): boolean {
    return this.bytes >= this.mostBytes || this.clock.now() >= this.endsAt;
  }

  add(count: number, bytes: number): void {
    this.count += count;
    this.bytes += bytes;
  }

  /** Works on the feeds in order while there is time. One that fails is noted, and does not hold up the others. */
  async workOn<Feed extends { readonly name: string }>(
    feeds: readonly Feed[],
    work: (feed: Feed) => Promise<void>,
  ): Promise<void> {
    await pLimit(FEEDS_AT_ONCE).map(feeds, async (feed) => {
      if (this.isOver) return;
      await work(feed).catch(({ name, message }: Error) => {
        this.faults.push({ source: feed.name, error: `${name}: ${message}` });
      });
    });
  }
}
