import { formatCount } from '../../cli/support/terminal.ts';
import { call } from '../../lambda/cluster/cluster.ts';
import type { ScratchCluster } from '../rig/scratch-cluster.ts';

/** Each is a query as it would be typed in Kibana, and the field whose top values to show. */
const SEARCHES = [
  { query: '*', by: 'service.name' },
  { query: 'log.level:error', by: 'service.name' },
  { query: 'event.dataset:alb AND http.response.status_code:>=400', by: 'http.response.status_code' },
  { query: 'aws.lambda.duration_ms:>100', by: 'aws.cloudwatch.log_group' },
  { query: 'event.dataset:cloudtrail', by: 'event.action' },
];

interface Result {
  readonly hits: { readonly total: { readonly value: number } };
  readonly aggregations: { readonly top: { readonly buckets: readonly { key: string | number; doc_count: number }[] } };
}

export async function showSearches({ cluster, prefix }: ScratchCluster): Promise<void> {
  console.log('\nSearching');
  for (const { query, by } of SEARCHES) {
    const { hits, aggregations } = await call<Result>(cluster, {
      method: 'POST',
      path: `/${prefix}-*/_search`,
      query: { q: query, size: 0, track_total_hits: true },
      body: { aggs: { top: { terms: { field: by, size: 5 } } } },
    });
    const top = aggregations.top.buckets.map(({ key, doc_count }) => `${key} (${formatCount(doc_count)})`);
    console.log(`  ${query}\n    ${formatCount(hits.total.value)} events, by ${by}: ${top.join(', ')}`);
  }
}
