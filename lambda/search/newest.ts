import { TIMESTAMP } from '../events/core-fields.ts';
import { type Hit, type LogStore, PAGE_SIZE } from './log-store.ts';
import { type Selection, toQueryDsl } from './selection.ts';

/**
 * The newest `limit` matches, oldest first, a page at a time. Each hit's `sort` is its time and its sequence number.
 * `options` are further members of the search request.
 */
export async function* newestHits(
  store: LogStore,
  selection: Selection,
  limit: number,
  options: object = {},
): AsyncGenerator<readonly Hit[]> {
  if (limit <= PAGE_SIZE) {
    const body = { ...options, ...sorted(selection, 'desc'), size: limit, track_total_hits: false };
    yield (await store.search(body)).hits.hits.toReversed();
    return;
  }
  const from = (await timeOfNthNewest(store, selection, limit)) ?? selection.from;
  // Other events may have that very time, or have arrived since.
  let surplus: number | undefined;
  for await (const { hits } of store.scroll({ ...options, ...sorted({ ...selection, from }, 'asc') })) {
    surplus ??= Math.max(0, hits.total.value - limit);
    yield hits.hits.slice(surplus);
    surplus = Math.max(0, surplus - hits.hits.length);
  }
}

async function timeOfNthNewest(store: LogStore, selection: Selection, rank: number): Promise<number | undefined> {
  if (!Number.isFinite(rank)) return undefined;
  let left = rank;
  for await (const { hits } of store.scroll({ ...sorted(selection, 'desc'), _source: false })) {
    if (hits.total.value <= rank) break;
    if (left <= hits.hits.length) return hits.hits[left - 1]?.sort[0];
    left -= hits.hits.length;
  }
  return undefined;
}

/** Within a millisecond, the order of indexing is the nearest thing to the order of writing. */
function sorted(selection: Selection, order: 'asc' | 'desc'): object {
  return {
    query: toQueryDsl(selection),
    sort: [{ [TIMESTAMP.path]: { order, unmapped_type: 'date' } }, { _seq_no: order }],
  };
}
