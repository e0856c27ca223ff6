import { withRetries } from '../cluster/back-off.ts';
import {
  type Cluster,
  ClusterError,
  type ClusterReply,
  type ClusterRequest,
  type EngineError,
  errorFromReply,
} from '../cluster/cluster.ts';
import type { IndexSettings } from '../config/indices.ts';
import { readPattern } from '../indices/names.ts';
import type { Document } from './document.ts';

export const PAGE_SIZE: number = 1000;
/** Long enough for a reader to linger in a pager. */
const SCROLL_LIFETIME = '15m';

export interface Hit {
  readonly _index: string;
  readonly _source: Document;
  readonly sort: readonly number[];
  /** `[index][number]`, if the request asked to `explain`. */
  readonly _shard?: string;
}

interface ShardReport {
  readonly total: number;
  readonly successful: number;
  readonly failures?: readonly { readonly reason?: EngineError }[];
}

export interface SearchReply<Aggregations = undefined> {
  readonly _scroll_id?: string;
  readonly timed_out: boolean;
  readonly _shards: ShardReport;
  readonly hits: { readonly total: { readonly value: number }; readonly hits: readonly Hit[] };
  /** Absent if there are no indices yet. */
  readonly aggregations?: Aggregations;
}

/** One copy of one shard. */
export interface ShardCopy {
  readonly index: string;
  readonly shard: number;
  readonly node: string;
}

/** Searches the logs. An answer is whole or it is an error: never the part that some shards gave in time. */
export class LogStore {
  readonly cluster: Cluster;
  readonly pattern: string;

  constructor(cluster: Cluster, config: Pick<IndexSettings, 'indices'>) {
    this.cluster = cluster;
    this.pattern = readPattern(config);
  }

  search<Aggregations>(body: object): Promise<SearchReply<Aggregations>> {
    return this.begin(this.pattern, body, {});
  }

  searchShard<Aggregations>({ index, shard, node }: ShardCopy, body: object): Promise<SearchReply<Aggregations>> {
    return this.begin(encodeURIComponent(index), body, { preference: `_shards:${shard}|_only_nodes:${node}` });
  }

  /** Every hit as of now, a page at a time. Both engines scroll alike, while their points in time differ. */
  async *scroll(body: object): AsyncGenerator<SearchReply> {
    let page = await this.begin<undefined>(this.pattern, { ...body, size: PAGE_SIZE }, { scroll: SCROLL_LIFETIME });
    const path = '/_search/scroll';
    try {
      for (;;) {
        yield page;
        if (page.hits.hits.length < PAGE_SIZE) return;
        const next = { scroll: SCROLL_LIFETIME, scroll_id: page._scroll_id };
        const request: ClusterRequest = { method: 'POST', path, body: next };
        // Not retried: had the first try arrived, a page would be skipped.
        page = whole(request, await this.cluster.send<SearchReply>(request));
      }
    } finally {
      const { _scroll_id: scroll_id } = page;
      // It expires by itself if this fails.
      if (scroll_id) await this.cluster.send({ method: 'DELETE', path, body: { scroll_id } }).catch(() => {});
    }
  }

  private async begin<Aggregations>(target: string, body: object, query: object): Promise<SearchReply<Aggregations>> {
    const path = `/${target}/_search`;
    const request: ClusterRequest = {
      method: 'POST',
      path,
      query: { ...query, allow_partial_search_results: false },
      body,
    };
    return whole(request, await withRetries(this.cluster).send<SearchReply<Aggregations>>(request));
  }
}

function assertAllShardsAnswered({ total, successful, failures }: ShardReport): void {
  if (successful >= total && !failures?.length) return;
  const reason = failures?.[0]?.reason;
  throw new ClusterError(`only ${successful} of ${total} shards answered${reason ? `: ${reasonOf(reason)}` : ''}`);
}

function whole<Reply extends SearchReply<unknown>>(request: ClusterRequest, reply: ClusterReply<Reply>): Reply {
  const { status, body } = reply;
  if (status === 400) {
    const { error } = body as { error?: EngineError & { failed_shards?: ShardReport['failures'] } };
    const cause = error?.failed_shards?.[0]?.reason ?? error;
    if (cause?.reason) throw new ClusterError(`the cluster refused the query: ${reasonOf(cause)}`, { status });
  }
  if (status >= 300) throw errorFromReply(request, reply);
  if (!body?._shards) throw new ClusterError('the endpoint does not answer as Elasticsearch or OpenSearch does');
  if (body.timed_out) throw new ClusterError('the search timed out, so its results would be incomplete');
  assertAllShardsAnswered(body._shards);
  return body;
}

/** The outermost reason says what was being done, and the innermost what was wrong. */
function reasonOf(error: EngineError): string {
  let cause = error;
  while (cause.caused_by?.reason) cause = cause.caused_by;
  // The parser goes on to list every token that it would have taken.
  const [outer = '', inner = ''] = [error, cause].map(({ reason, type }) => (reason ?? type)?.split('\n')[0]);
  if (cause.type === 'number_format_exception') return `a field holds numbers, and this is not one. ${inner}`;
  return outer.includes(inner) ? outer : `${outer}: ${inner}`;
}
