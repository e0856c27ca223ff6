import { type Cluster, call } from '../cluster/cluster.ts';
import { allRecords, type IndexContext } from '../indices/context.ts';
import type { IndexRecord } from '../indices/index-record.ts';
import { readFacts } from '../indices/inspect.ts';
import { restoredName, writeAlias } from '../indices/names.ts';

interface Hit {
  readonly _id: string;
  readonly _routing?: string;
}

interface Page {
  readonly _scroll_id: string;
  readonly hits: { readonly hits: readonly Hit[] };
}

/**
 * An event that was replayed while its index was archived is in a late index too. This takes such events out of the
 * restored copy, so that each is found once. Later generations must be restored first.
 */
export async function removeLateTwins(
  context: IndexContext,
  record: IndexRecord,
  cluster: Cluster,
  copy: string,
): Promise<void> {
  const later = (await allRecords(context)).filter(
    (each) => each.family === record.family && each.generation > record.generation,
  );
  for (const { name } of later) {
    const places: [Cluster, string][] = [...new Set([context.cluster, cluster])].map((each) => [
      each,
      restoredName(name),
    ]);
    for (const [holder, index] of [[context.cluster, writeAlias(name)] as const, ...places]) {
      if (!(await readFacts(holder, index))) continue;
      for await (const hits of pagesOf(holder, index)) await deleteAll(cluster, copy, hits);
    }
  }
}

async function* pagesOf(cluster: Cluster, index: string): AsyncGenerator<readonly Hit[]> {
  const scroll = '2m';
  await call(cluster, { method: 'POST', path: `/${index}/_refresh` });
  let page = await call<Page>(cluster, {
    method: 'POST',
    path: `/${index}/_search`,
    query: { scroll, allow_partial_search_results: false },
    body: { size: 5000, sort: '_doc', _source: false },
  });
  while (page.hits.hits.length > 0) {
    yield page.hits.hits;
    page = await call(cluster, {
      method: 'POST',
      path: '/_search/scroll',
      body: { scroll, scroll_id: page._scroll_id },
    });
  }
  await cluster.send({ method: 'DELETE', path: '/_search/scroll', body: { scroll_id: page._scroll_id } });
}

async function deleteAll(cluster: Cluster, index: string, hits: readonly Hit[]): Promise<void> {
  const lines = hits.map(({ _id, _routing }) => `${JSON.stringify({ delete: { _id, routing: _routing } })}\n`);
  const body = Buffer.from(lines.join(''));
  const { errors } = await call<{ errors: boolean }>(cluster, { method: 'POST', path: `/${index}/_bulk`, body });
  if (errors) throw new Error(`Events that arrived twice could not be taken out of ${index}: run the restore again`);
}
