import { withRetries } from '../../cluster/back-off.ts';
import { call } from '../../cluster/cluster.ts';
import type { LogStore, ShardCopy } from '../log-store.ts';

export interface Primary extends ShardCopy {
  /** Tells an index from an earlier one of the same name. */
  readonly uuid: string;
  /** Every copy of the shard has all writes up to this sequence number, though a search may not show them yet. */
  readonly checkpoint: number;
  /** The highest sequence number given out. */
  readonly latest: number;
  readonly documents: number;
}

interface CopyStats {
  readonly routing: { readonly primary: boolean; readonly node: string };
  readonly docs?: { readonly count: number };
  readonly seq_no?: { readonly global_checkpoint: number; readonly max_seq_no: number };
}

interface Stats {
  readonly indices?: Record<string, { readonly uuid: string; readonly shards?: Record<string, CopyStats[]> }>;
}

const WANTED = ['routing', 'seq_no', 'docs.count'];

/** Those that answer. One that is starting or lost is left out. */
export async function listPrimaries({ cluster, pattern }: LogStore): Promise<Primary[]> {
  const { indices = {} } = await call<Stats>(withRetries(cluster), {
    method: 'GET',
    path: `/${pattern}/_stats/docs`,
    query: {
      level: 'shards',
      filter_path: ['indices.*.uuid', ...WANTED.map((part) => `indices.*.shards.*.${part}`)].join(),
    },
  });
  return Object.entries(indices).flatMap(([index, { uuid, shards = {} }]) =>
    Object.entries(shards).flatMap(([shard, copies]) => {
      const { routing, seq_no, docs } = copies.find((copy) => copy.routing.primary) ?? {};
      if (!routing || !seq_no) return [];
      const { global_checkpoint: checkpoint, max_seq_no: latest } = seq_no;
      return [
        { index, uuid, shard: Number(shard), node: routing.node, checkpoint, latest, documents: docs?.count ?? 0 },
      ];
    }),
  );
}
