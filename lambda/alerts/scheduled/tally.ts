import type { ScheduledAlert } from '../../config/alerts.ts';
import { TIMESTAMP } from '../../events/core-fields.ts';
import type { LogStore } from '../../search/log-store.ts';
import { toQueryDsl } from '../../search/selection.ts';
import type { GroupValue } from '../notice.ts';
import { scopeOf } from './scope.ts';

const PAGE_SIZE = 5000;
const MOST_ROWS = 250_000;

export interface Counts {
  readonly matches: number;
  /** For a ratio. */
  readonly outOf: number;
}

export interface Row extends Counts {
  readonly start: number;
  readonly value: GroupValue;
}

interface Bucket {
  readonly key: { readonly start: number; readonly value?: unknown };
  readonly matches: { readonly doc_count: number };
  readonly outOf?: { readonly doc_count: number };
}

/** Exact counts for each slice of time and each value, in order of time. Empty ones are left out. */
export async function tally(
  store: LogStore,
  alert: ScheduledAlert,
  { from, to, sliceMs = to - from }: { readonly from: number; readonly to: number; readonly sliceMs?: number },
): Promise<Row[]> {
  const { query, by, trigger } = alert;
  const matches = toQueryDsl({ queries: [query] });
  const outOf = trigger.on === 'ratio' ? toQueryDsl({ queries: [trigger.outOf] }) : undefined;
  const scope = toQueryDsl({ queries: scopeOf(alert), from, to });
  const slices = { field: TIMESTAMP.path, fixed_interval: `${sliceMs}ms`, offset: `${from % sliceMs}ms` };
  const sources = [
    { start: { date_histogram: slices } },
    // Events that lack the field still count, but their absence means nothing.
    ...(by ? [{ value: { terms: { field: by, missing_bucket: trigger.on !== 'absence' } } }] : []),
  ];
  const rows: Row[] = [];
  for (let after: object | undefined; ;) {
    const { aggregations } = await store.search<{ rows: { buckets: Bucket[]; after_key?: object } }>({
      size: 0,
      track_total_hits: false,
      query: { bool: { filter: [scope, { bool: { should: outOf ? [matches, outOf] : [matches] } }] } },
      aggs: {
        rows: {
          composite: { size: PAGE_SIZE, sources, after },
          aggs: { matches: { filter: matches }, outOf: outOf && { filter: outOf } },
        },
      },
    });
    const buckets = aggregations?.rows.buckets ?? [];
    for (const { key, matches, outOf } of buckets) {
      const value = key.value === undefined || key.value === null ? null : String(key.value);
      rows.push({ start: key.start, value, matches: matches.doc_count, outOf: outOf?.doc_count ?? 0 });
    }
    if (buckets.length < PAGE_SIZE) return rows;
    if (rows.length >= MOST_ROWS)
      throw new Error(`${by} has too many values in that time: there are over ${MOST_ROWS} counts`);
    after = aggregations?.rows.after_key;
  }
}
