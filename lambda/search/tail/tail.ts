import pLimit from 'p-limit';
import { ClusterError } from '../../cluster/cluster.ts';
import { timeOf } from '../document.ts';
import type { Hit, LogStore } from '../log-store.ts';
import { newestHits } from '../newest.ts';
import { type Selection, toQueryDsl } from '../selection.ts';
import { Cursors } from './cursors.ts';
import { listPrimaries, type Primary } from './primaries.ts';

export interface TailSettings {
  /** Its `from` bounds only the past: an event that arrives later is new, whatever time it gives. */
  readonly selection: Selection;
  /** Further members of each search request. */
  readonly options: object;
  warn(message: string): void;
}

export interface Arrivals {
  /** By time. */
  readonly hits: readonly Hit[];
  /** Whether to poll again without waiting. */
  readonly hasMore: boolean;
  /** Why some shard could not be read. Its events come with a later poll. */
  readonly fault: ClusterError | undefined;
}

const SHARDS_AT_ONCE = 8;

/** Follows events in the order of indexing rather than by their time, so that late ones are seen, and each just once. */
export class Tail {
  private readonly store: LogStore;
  private readonly settings: TailSettings;
  private readonly atStart: readonly Primary[];
  private readonly cursors: Cursors;

  static async start(store: LogStore, settings: TailSettings): Promise<Tail> {
    return new Tail(store, settings, await listPrimaries(store));
  }

  private constructor(store: LogStore, settings: TailSettings, atStart: readonly Primary[]) {
    this.store = store;
    this.settings = settings;
    this.atStart = atStart;
    this.cursors = new Cursors(atStart, settings.warn);
  }

  /** Makes all that was indexed before the start searchable. False if the caller has to wait for that instead. */
  async refresh(): Promise<boolean> {
    const { cluster, pattern } = this.store;
    const reply = await cluster.send<{ _shards?: { failed: number } }>({
      method: 'POST',
      path: `/${pattern}/_refresh`,
    });
    return reply.body._shards?.failed === 0;
  }

  /** The newest of the matches that were indexed before the start. */
  async *past(limit: number): AsyncGenerator<readonly Hit[]> {
    const { selection, options } = this.settings;
    const starts = new Map(this.atStart.map(({ index, shard, latest }) => [`[${index}][${shard}]`, latest]));
    // Only an explained hit names its shard.
    for await (const hits of newestHits(this.store, selection, limit, { ...options, explain: true })) {
      yield hits.filter(({ _shard = '', sort: [, sequence = 0] }) => sequence <= (starts.get(_shard) ?? -1));
    }
  }

  /** The matches that have become searchable since the last poll. */
  async poll(now: number = Date.now()): Promise<Arrivals> {
    const { selection, options } = this.settings;
    const query = toQueryDsl({ ...selection, from: undefined });
    let hasMore = false;
    let fault: ClusterError | undefined;
    const tolerate = (error: unknown): [] => {
      if (!(error instanceof ClusterError)) throw error;
      // A shard that has just been resized or deleted is no fault.
      if (error.status !== 404) fault = error;
      return [];
    };
    const primaries = await listPrimaries(this.store).catch(tolerate);
    const pages = await pLimit(SHARDS_AT_ONCE).map(primaries, async (primary) => {
      const cursor = this.cursors.of(primary);
      const page = await cursor.nextPage(this.store, primary, query, options, now).catch(tolerate);
      hasMore ||= cursor.hasMore;
      return page;
    });
    const timed = pages
      .flat()
      .map((hit) => ({ hit, time: timeOf(hit._source) }))
      .sort((a, b) => a.time - b.time);
    return { hits: timed.map(({ hit }) => hit), hasMore: hasMore && !fault, fault };
  }
}
