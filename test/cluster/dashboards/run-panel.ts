import { call } from '../../../lambda/cluster/cluster.ts';

/** Both products pick an interval to suit the time range. */
export const INTERVAL_MS = 60_000;

/**
 * Runs a reading. A chart or table gives a tree: each node is `{key, values, children}`, with the groups outermost
 * and then any time. A saved search gives its documents.
 */
export async function runPanel(cluster, { index, query, groups, timeField, measures, sort }) {
  const search = (body) =>
    call(cluster, { method: 'POST', path: `/${index}/_search`, body: { query: matching(query), ...body } });
  if (sort) {
    const { hits } = await search({ size: 10_000, sort: sort.map(([field, order]) => ({ [field]: order })) });
    return hits.hits.map((hit) => hit._source);
  }

  let aggs = Object.assign({}, ...measures.map((measure, at) => aggregations(`m${at}`, measure)));
  if (timeField) aggs = { next: { date_histogram: { field: timeField, fixed_interval: `${INTERVAL_MS}ms` }, aggs } };
  for (const { field, size, rank } of groups.toReversed()) {
    const order = { [rank.type === 'count' ? '_count' : 'rank']: 'desc' };
    aggs = { next: { terms: { field, size, order }, aggs: { ...aggs, ...aggregations('rank', rank) } } };
  }
  const reply = await search({ size: 0, aggs });
  if (reply._shards.failed > 0) throw new Error(JSON.stringify(reply._shards.failures));
  const nodesOf = ({ next }) =>
    next.buckets
      .filter((bucket) => bucket.doc_count > 0)
      .map((bucket) =>
        bucket.next
          ? { key: bucket.key, children: nodesOf(bucket) }
          : { key: bucket.key, values: measures.map((measure, at) => valueIn(bucket, `m${at}`, measure)) },
      );
  return nodesOf(reply.aggregations);
}

/** With the options that both products add to a Lucene query. */
function matching(query) {
  return { query_string: { query, analyze_wildcard: true, time_zone: 'UTC' } };
}

function aggregations(name, { type, field, percent, over, under }) {
  if (type === 'count') return {};
  if (type === 'ratio')
    return { [`${name}over`]: { filter: matching(over) }, [`${name}under`]: { filter: matching(under) } };
  return { [name]: type === 'percentile' ? { percentiles: { field, percents: [percent] } } : { [type]: { field } } };
}

function valueIn(bucket, name, { type }) {
  if (type === 'count') return bucket.doc_count;
  if (type === 'ratio') return bucket[`${name}over`].doc_count / bucket[`${name}under`].doc_count;
  return type === 'percentile' ? Object.values(bucket[name].values)[0] : bucket[name].value;
}
