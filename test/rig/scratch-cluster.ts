import { randomBytes } from 'node:crypto';
import { type Cluster, call } from '../../lambda/cluster/cluster.ts';
import { httpCluster } from '../../lambda/cluster/http-cluster.ts';

const PAGE = 10_000;

/** A corner of a cluster that others use too. */
export interface ScratchCluster {
  readonly url: string;
  readonly cluster: Cluster;
  /** For `indices.prefix`. */
  readonly prefix: string;
  /** Refreshes, then counts the events that match a query string. */
  count(query?: string): Promise<number>;
  /** Refreshes, then gives every event that matches a query string. */
  documents<Source = Record<string, unknown>>(query?: string, fields?: readonly string[]): Promise<Source[]>;
  /** Deletes every index and template whose name holds the prefix. */
  remove(): Promise<void>;
}

interface Page<Source> {
  readonly _scroll_id: string;
  readonly hits: { readonly hits: readonly { readonly _source: Source }[] };
}

export function scratchCluster(url = process.env.OPENSEARCH_URL): ScratchCluster {
  if (!url) throw new Error('OPENSEARCH_URL is not set. Tests under test/unit and test/stack get no cluster.');
  const cluster = httpCluster({ endpoints: [url] });
  const prefix = `logferry_t${randomBytes(5).toString('hex')}`;
  const events = `/${prefix}-*`;
  const refresh = (): Promise<unknown> => call(cluster, { method: 'POST', path: `${events}/_refresh` });

  return {
    url,
    cluster,
    prefix,
    async count(q = '*') {
      await refresh();
      return (await call<{ count: number }>(cluster, { method: 'GET', path: `${events}/_count`, query: { q } })).count;
    },
    async documents<Source>(q = '*', fields?: readonly string[]) {
      await refresh();
      const found: Source[] = [];
      const scroll = '2m';
      const body = { size: PAGE, sort: '_doc', _source: fields ?? true };
      let page = await call<Page<Source>>(cluster, {
        method: 'POST',
        path: `${events}/_search`,
        query: { q, scroll },
        body,
      });
      for (;;) {
        const { _scroll_id: scroll_id, hits } = page;
        found.push(...hits.hits.map((hit) => hit._source));
        if (hits.hits.length < PAGE) {
          if (scroll_id) await cluster.send({ method: 'DELETE', path: '/_search/scroll', body: { scroll_id } });
          return found;
        }
        page = await call(cluster, { method: 'POST', path: '/_search/scroll', body: { scroll, scroll_id } });
      }
    },
    async remove() {
      const pattern = `*${prefix}*`;
      await call(cluster, { method: 'DELETE', path: `/${pattern}`, query: { expand_wildcards: 'all' } });
      for (const kind of ['_index_template', '_component_template']) {
        await cluster.send({ method: 'DELETE', path: `/${kind}/${pattern}` });
      }
    },
  };
}
