import { call } from '../../cluster/cluster.ts';
import { parseDuration } from '../../config/units.ts';
import { type Hit, type LogStore, PAGE_SIZE, type ShardCopy } from '../log-store.ts';
import type { Primary } from './primaries.ts';

interface Slice {
  readonly doc_count: number;
  readonly highest: { readonly value: number };
}

const SEQUENCE = '_seq_no';
const MOST_SLICES = 200;
const DEFAULT_REFRESH_MS = 1000;
/** On top of two refresh intervals, for a refresh that is itself slow. */
const GAP_GRACE_MS = 10_000;

/**
 * A place in one shard's order of indexing. A shard numbers its writes without gaps, but a refresh may show a later
 * write before an earlier one. So the cursor stops at a gap, and needs no memory of the events that it has passed.
 */
export class ShardCursor {
  /** Every match up to this sequence number has been returned. */
  read: number;
  /** Every document up to this sequence number can be searched. */
  private visible: number;
  /** Gaps below `upTo` that are still there at `until` are deleted documents, and will never fill. */
  private gap: { readonly upTo: number; readonly until: number } | undefined;

  constructor(read: number) {
    this.read = this.visible = read;
  }

  get hasMore(): boolean {
    return this.read < this.visible;
  }

  async nextPage(
    store: LogStore,
    primary: Primary,
    query: object,
    options: object,
    now: number,
  ): Promise<readonly Hit[]> {
    if (!this.hasMore && this.visible < primary.checkpoint) await this.survey(store, primary, now);
    if (!this.hasMore) return [];
    const { hits } = await store.searchShard(primary, {
      ...options,
      size: PAGE_SIZE,
      track_total_hits: false,
      query: { bool: { filter: [query, between(this.read, this.visible)] } },
      sort: SEQUENCE,
    });
    this.read = hits.hits[PAGE_SIZE - 1]?.sort[0] ?? this.visible;
    return hits.hits;
  }

  private async survey(store: LogStore, primary: Primary, now: number): Promise<void> {
    const field = SEQUENCE;
    const { aggregations } = await store.searchShard<{ slices: { buckets: Slice[] } }>(primary, {
      size: 0,
      query: between(this.visible, primary.checkpoint),
      aggs: {
        slices: {
          histogram: {
            field,
            interval: Math.ceil((primary.checkpoint - this.visible) / MOST_SLICES),
            min_doc_count: 1,
          },
          aggs: { highest: { max: { field } } },
        },
      },
    });
    const slices = aggregations?.slices.buckets ?? [];
    for (const { doc_count, highest } of slices) {
      if (highest.value - this.visible !== doc_count) break;
      this.visible = highest.value;
    }
    if (this.gap && now >= this.gap.until) this.visible = Math.max(this.visible, this.gap.upTo);
    if (this.gap && this.visible >= this.gap.upTo) this.gap = undefined;
    const upTo = slices.at(-1)?.highest.value ?? this.visible;
    if (upTo > this.visible) this.gap ??= { upTo, until: now + 2 * (await refreshMsOf(store, primary)) + GAP_GRACE_MS };
  }
}

function between(after: number, upTo: number): object {
  return { range: { [SEQUENCE]: { gt: after, lte: upTo } } };
}

/** Infinite if the index is refreshed only by hand. */
async function refreshMsOf({ cluster }: LogStore, { index }: ShardCopy): Promise<number> {
  const name = 'index.refresh_interval';
  const indices = await call<Record<string, { settings: Record<string, string> }>>(cluster, {
    method: 'GET',
    path: `/${encodeURIComponent(index)}/_settings/${name}`,
    query: { flat_settings: true },
  });
  const interval = indices[index]?.settings[name];
  return interval === undefined ? DEFAULT_REFRESH_MS : (parseDuration(interval) ?? Number.POSITIVE_INFINITY);
}
