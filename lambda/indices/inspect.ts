/** Reads what the cluster says of one index. A name may be an alias. Each answer is undefined if there is no such index. */
import { type Cluster, type ClusterRequest, errorFromReply } from '../cluster/cluster.ts';
import type { Mapping } from './mapping.ts';
import type { FlatSettings } from './settings.ts';

export interface IndexFacts {
  /** The concrete index. */
  readonly index: string;
  readonly shards: number;
  readonly settings: FlatSettings;
  readonly closed: boolean;
  readonly writeBlocked: boolean;
}

export interface ShardCopy {
  readonly shard: number;
  readonly primary: boolean;
  readonly node: string;
  readonly settled: boolean;
  readonly documents: number;
  /** Without the share of deleted documents, which a split leaves behind until the next merge. */
  readonly bytes: number;
  readonly segments: number;
  readonly merging: boolean;
}

interface ShardStats {
  readonly routing: { readonly state: string; readonly primary: boolean; readonly node: string };
  readonly docs?: { readonly count: number; readonly deleted: number };
  readonly store?: { readonly size_in_bytes: number };
  readonly segments?: { readonly count: number };
  readonly merges?: { readonly current: number };
}

export async function readFacts(cluster: Cluster, name: string): Promise<IndexFacts | undefined> {
  const reply = await read<Record<string, { settings: FlatSettings }>>(cluster, `/${name}/_settings`, {
    flat_settings: true,
  });
  const [[index, { settings }] = ['', {}]] = Object.entries(reply ?? {});
  if (!settings) return undefined;
  return {
    index,
    shards: Number(settings['index.number_of_shards']),
    settings,
    closed: settings['index.verified_before_close'] === 'true',
    writeBlocked: settings['index.blocks.write'] === 'true' || settings['index.blocks.read_only'] === 'true',
  };
}

export async function readMapping(cluster: Cluster, name: string): Promise<Mapping | undefined> {
  return Object.values((await read<Record<string, { mappings: Mapping }>>(cluster, `/${name}/_mapping`)) ?? {})[0]
    ?.mappings;
}

/** Each alias of the index, with its definition. */
export async function readAliases(cluster: Cluster, name: string): Promise<Record<string, object>> {
  const reply = await read<Record<string, { aliases: Record<string, object> }>>(cluster, `/${name}/_alias`);
  return Object.values(reply ?? {})[0]?.aliases ?? {};
}

/** The copies that are on a node. */
export async function readShards(cluster: Cluster, name: string): Promise<ShardCopy[]> {
  type Reply = { indices?: Record<string, { shards: Record<string, ShardStats[]> }> };
  const reply = await read<Reply>(cluster, `/${name}/_stats/docs,store,segments,merge`, { level: 'shards' });
  return Object.entries(Object.values(reply?.indices ?? {})[0]?.shards ?? {}).flatMap(([shard, copies]) =>
    copies.map(({ routing, docs = { count: 0, deleted: 0 }, store, segments, merges }) => ({
      shard: Number(shard),
      primary: routing.primary,
      node: routing.node,
      settled: routing.state === 'STARTED',
      documents: docs.count,
      bytes: Math.round(((store?.size_in_bytes ?? 0) * docs.count) / (docs.count + docs.deleted || 1)),
      segments: segments?.count ?? 0,
      merging: (merges?.current ?? 0) > 0,
    })),
  );
}

export function primaryTotal(copies: readonly ShardCopy[], measure: 'bytes' | 'documents'): number {
  return copies.reduce((total, copy) => total + (copy.primary ? copy[measure] : 0), 0);
}

async function read<Body>(
  cluster: Cluster,
  path: string,
  query: ClusterRequest['query'] = {},
): Promise<Body | undefined> {
  const request: ClusterRequest = { method: 'GET', path, query };
  const reply = await cluster.send<Body>(request);
  if (reply.status === 200) return reply.body;
  const error = errorFromReply(request, reply);
  if (error.type === 'index_not_found_exception') return undefined;
  throw error;
}
