import type { Cluster, ClusterRequest } from '../cluster/cluster.ts';
import type { IndexSettings } from '../config/indices.ts';
import { readPattern, stateIndex } from '../indices/names.ts';

/**
 * The things that a consumer does and the cluster forbids. A cluster checks privileges first, so each write is one that
 * must fail afterwards, for a missing index or a setting that does not exist. Nothing is changed.
 */
export async function forbiddenActions(cluster: Cluster, config: IndexSettings): Promise<string[]> {
  const absent = `${config.indices.prefix}_doctor`;
  const logs = readPattern(config);
  const settings = { 'index.logferry_doctor': 1 };
  const document = Buffer.from(`${JSON.stringify({ create: { _index: absent, _id: '1' } })}\n{}\n`);
  const probes: Record<string, ClusterRequest> = {
    // A bulk request is checked against an index only once it reaches a shard, which this one must not.
    'write documents': { method: 'POST', path: `/${absent}/_doc`, query: { require_alias: true }, body: {} },
    'send bulk requests': { method: 'POST', path: '/_bulk', query: { require_alias: true }, body: document },
    'create indices': { method: 'PUT', path: `/${absent}`, body: { settings } },
    'add fields': { method: 'PUT', path: `/${absent}/_mapping`, body: { properties: {} } },
    'add aliases': {
      method: 'POST',
      path: '/_aliases',
      body: { actions: [{ add: { index: absent, alias: `${absent}-alias` } }] },
    },
    'install the template': {
      method: 'PUT',
      path: `/_index_template/${absent}`,
      body: { index_patterns: [absent], template: { settings } },
    },
    'search the logs': { method: 'POST', path: `/${logs}/_search`, body: { size: 0, track_total_hits: false } },
    'read its plans': { method: 'GET', path: `/${stateIndex(config)}/_doc/doctor` },
    'read index statistics': { method: 'GET', path: `/${logs}/_stats/docs`, query: { filter_path: '_shards' } },
    'list the nodes': { method: 'GET', path: '/_nodes', query: { filter_path: '_nodes' } },
  };
  const forbidden: string[] = [];
  for (const [action, request] of Object.entries(probes)) {
    const { status, body } = await cluster.send<{ items?: { create: { status: number } }[] } | undefined>(request);
    if ([status, body?.items?.[0]?.create.status].some((code) => code === 401 || code === 403)) forbidden.push(action);
  }
  return forbidden;
}
