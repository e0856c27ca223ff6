import { LOG_GROUP, TIMESTAMP } from '../events/core-fields.ts';
import { type LogStore, PAGE_SIZE } from '../search/log-store.ts';
import { toQueryDsl } from '../search/selection.ts';
import type { Span } from './canary.ts';

/** The times of the lines from a canary's log group, found as a user would find them. */
export async function findLines(store: LogStore, logGroup: string, span: Span): Promise<number[]> {
  const { hits } = await store.search({
    size: PAGE_SIZE,
    _source: false,
    sort: [{ [TIMESTAMP.path]: 'asc' }],
    query: { bool: { filter: [{ term: { [LOG_GROUP.path]: logGroup } }, toQueryDsl({ queries: [], ...span })] } },
  });
  return hits.hits.flatMap(({ sort }) => sort);
}
