import type { ScheduledAlert } from '../../config/alerts.ts';
import type { LogStore } from '../../search/log-store.ts';
import type { Episode } from '../episode.ts';
import type { GroupValue } from '../notice.ts';
import type { Firing } from '../state.ts';
import { judge, latestWindowEnd, lookBack } from './judge.ts';
import { type Counts, type Row, tally } from './tally.ts';

/** What the alert would have done, had it been deployed at `since`. The logs are counted once, in slices. */
export async function backtestScheduled(
  store: LogStore,
  alert: ScheduledAlert,
  since: number,
  until: number,
): Promise<Episode[]> {
  const { windowMs, everyMs, lagMs } = alert;
  const first = latestWindowEnd(alert, since);
  const last = latestWindowEnd(alert, until);
  const rows = await tally(store, alert, {
    from: first - windowMs,
    to: last,
    sliceMs: greatestDivisor(windowMs, everyMs),
  });
  const earlier = lookBack(alert, first);
  let expected = earlier ? (await tally(store, alert, earlier)).map(({ value }) => value) : [];

  const episodes: Episode[] = [];
  const open = new Map<GroupValue, Episode>();
  const window = new SlidingCounts(rows);
  let firing: readonly Firing[] = [];
  for (let end = first; end <= last; end += everyMs) {
    const counts = window.moveTo(end - windowMs, end);
    const verdict = judge(alert, firing, { end, counts, expected });
    for (const { value } of verdict.resolved) (open.get(value) as Episode).resolvedAt = end + lagMs;
    for (const { value, summary } of verdict.fired) {
      const episode = { value, summary, firedAt: end + lagMs };
      episodes.push(episode);
      open.set(value, episode);
    }
    firing = verdict.firing;
    expected = [...counts.keys()];
  }
  return episodes;
}

class SlidingCounts {
  private readonly rows: readonly Row[];
  private readonly counts = new Map<GroupValue, Counts>();
  private entered = 0;
  private left = 0;

  constructor(rows: readonly Row[]) {
    this.rows = rows;
  }

  moveTo(from: number, to: number): ReadonlyMap<GroupValue, Counts> {
    const { rows } = this;
    for (let row = rows[this.entered]; row && row.start < to; row = rows[++this.entered]) this.add(row, 1);
    for (let row = rows[this.left]; row && row.start < from; row = rows[++this.left]) this.add(row, -1);
    return this.counts;
  }

  private add({ value, matches, outOf }: Row, sign: 1 | -1): void {
    const present = this.counts.get(value) ?? { matches: 0, outOf: 0 };
    const sum = { matches: present.matches + sign * matches, outOf: present.outOf + sign * outOf };
    if (sum.matches + sum.outOf > 0) this.counts.set(value, sum);
    else this.counts.delete(value);
  }
}

function greatestDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestDivisor(b, a % b);
}
