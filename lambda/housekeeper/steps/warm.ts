import { call } from '../../cluster/cluster.ts';
import { amendRecord } from '../../indices/context.ts';
import { primaryTotal } from '../../indices/inspect.ts';
import { nodesOf } from '../../indices/nodes.ts';
import { changedSettings, putSettings, SHARDS_PER_NODE, tierSettings } from '../../indices/settings.ts';
import { startResize } from './resize.ts';
import { isSealed } from './seal.ts';
import type { LocalView, Progress, StepContext } from './step.ts';

/** Seals, moves, shrinks and merges. The move comes first, so that the hot nodes do none of the work. */
export async function warm(context: StepContext, view: LocalView): Promise<Progress> {
  const { cluster } = context;
  const { record, facts, copies } = view;
  if (!(await isSealed(context, view))) return 'moved';
  if (!(await isOnWarmNodes(context, view))) return { waitingFor: 'its shards to reach the warm nodes' };

  const shards = fewestShards(facts.shards, primaryTotal(copies, 'bytes'), context.config.indices.shardSize);
  if (shards < facts.shards) return startResize(context, view, shards);

  if (copies.some(({ segments }) => segments > 1)) {
    if (!context.merging.has(facts.index) && !copies.some(({ merging }) => merging)) {
      context.merging.add(facts.index);
      const query = { max_num_segments: 1, wait_for_completion: false };
      await call(cluster, { method: 'POST', path: `/${facts.index}/_forcemerge`, query });
    }
    return { waitingFor: 'its merge' };
  }
  await amendRecord(context, record, { warm: true });
  return 'done';
}

/** An index shrinks only to a divisor of its shard count. */
export function fewestShards(shards: number, bytes: number, shardSize: number): number {
  for (let fewer = 1; fewer < shards; fewer++) if (shards % fewer === 0 && bytes / fewer <= shardSize) return fewer;
  return shards;
}

async function isOnWarmNodes({ cluster, config }: StepContext, { facts, copies }: LocalView): Promise<boolean> {
  if (!config.indices.tiers) return true;
  const nodes = await nodesOf(cluster, config.indices, 'warm');
  if (nodes.length === 0) throw new Error('no data node is warm by indices.tiers: add one, or correct the setting');
  const changes = changedSettings(facts.settings, { ...tierSettings(config.indices, 'warm'), [SHARDS_PER_NODE]: null });
  if (changes) await putSettings(cluster, facts.index, changes);
  // With fewer warm nodes than copies, some copies can never move.
  const arrived = new Set(copies.filter(({ node }) => nodes.includes(node)).map(({ shard }) => shard));
  return arrived.size === facts.shards && copies.every(({ settled }) => settled);
}
