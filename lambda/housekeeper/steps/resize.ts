/** A shrink or split builds a copy that readers cannot see, then swaps it for the index in one step. */
import { ClusterError, call } from '../../cluster/cluster.ts';
import { additions, changeAliases } from '../../indices/aliases.ts';
import { amendRecord, type IndexContext } from '../../indices/context.ts';
import { deleteIndex } from '../../indices/existence.ts';
import { primaryTotal, readAliases, readFacts } from '../../indices/inspect.ts';
import { reconcileMapping } from '../../indices/mapping-upkeep.ts';
import { resizedName } from '../../indices/names.ts';
import { nodesOf } from '../../indices/nodes.ts';
import { MOST_SHARDS } from '../../indices/planning/routing-keys.ts';
import { putSettings, replicaSettings, SHARDS_PER_NODE } from '../../indices/settings.ts';
import { type Health, healthOf } from '../health.ts';
import { assertOwn, blockWrites, countDocuments } from './seal.ts';
import type { LocalView, Progress } from './step.ts';

const GATHERING_NODE = 'index.routing.allocation.require._id';

/** An index that is still written to gets room to double. */
export async function startSplit(context: IndexContext, view: LocalView): Promise<Progress> {
  const bytes = primaryTotal(view.copies, 'bytes') * (view.planned ? 2 : 1);
  let shards = view.facts.shards * 2;
  while (bytes / shards > context.config.indices.shardSize && shards * 2 <= MOST_SHARDS) shards *= 2;
  return startResize(context, view, shards);
}

export async function startResize(context: IndexContext, view: LocalView, shards: number): Promise<Progress> {
  await assertOwn(context, view);
  await amendRecord(context, view.record, { resizingTo: shards });
  return 'moved';
}

export async function resize(context: IndexContext, view: LocalView): Promise<Progress> {
  const { cluster } = context;
  const { record, facts } = view;
  const shards = record.resizingTo ?? facts.shards;
  const copy = resizedName(record.name, shards);
  if (facts.index === copy) {
    // Each shard of a split starts as all of its parent, with the others' documents marked as deleted.
    const query = { only_expunge_deletes: true, wait_for_completion: false };
    await call(cluster, { method: 'POST', path: `/${copy}/_forcemerge`, query });
    await endResize(context, view);
    return 'done';
  }
  if (!(await readFacts(cluster, copy))) {
    if (shards < facts.shards && !(await isGathered(context, view)))
      return { waitingFor: 'its shards to reach one node' };
    await createCopy(context, view, copy, shards);
  }

  // The copy must be as safe from the loss of a node as the index that it replaces.
  const copiesEach = Math.max(1, Math.floor(view.copies.length / facts.shards));
  const isReady = (health: Health): boolean =>
    health.status === 'green' ||
    (health.active_primary_shards === shards && health.active_shards >= shards * copiesEach);
  let health = await healthOf(cluster, copy, '0s');
  if (!isReady(health)) health = await healthOf(cluster, copy, '10s');
  if (!isReady(health) && health.initializing_shards > 0) return { waitingFor: 'its resized copy to fill' };
  if (!isReady(health) || (await countDocuments(cluster, copy)) !== (await countDocuments(cluster, facts.index))) {
    await endResize(context, view);
    throw new Error(`its copy of ${shards} shards found no room or was not whole, and was removed`);
  }
  const aliases = { ...(await readAliases(cluster, facts.index)), [record.name]: {} };
  await changeAliases(cluster, [...additions(copy, aliases), { remove_index: { index: facts.index } }]);
  return 'moved';
}

/** Leaves the index in working order, whether the swap was made or not. */
export async function endResize(context: IndexContext, { record, facts }: LocalView): Promise<void> {
  if (record.resizingTo === undefined) return;
  const copy = resizedName(record.name, record.resizingTo);
  if (facts.index !== copy) await deleteIndex(context.cluster, copy);
  // A field may have been declared after the copy was taken.
  await reconcileMapping(context, record);
  await putSettings(context.cluster, facts.index, {
    [GATHERING_NODE]: null,
    ...(record.state === 'open' && { 'index.blocks.write': null }),
  });
  await amendRecord(context, record, { resizingTo: undefined });
}

async function createCopy(context: IndexContext, view: LocalView, copy: string, shards: number): Promise<void> {
  const { index, shards: before } = view.facts;
  const settings = {
    ...replicaSettings(context.config.indices),
    'index.number_of_shards': shards,
    [GATHERING_NODE]: null,
    [SHARDS_PER_NODE]: null,
  };
  await blockWrites(context, view);
  try {
    await call(context.cluster, {
      method: 'POST',
      path: `/${index}/${shards < before ? '_shrink' : '_split'}/${copy}`,
      body: { settings },
      timeoutMs: 60_000,
    });
  } catch (error) {
    if (!(error instanceof ClusterError) || error.status === undefined) throw error;
    if (error.type === 'resource_already_exists_exception') return;
    // Writes must not stay blocked for a split that the cluster refuses.
    await endResize(context, view);
    throw error;
  }
}

/** A shrink needs a copy of every shard on one node. */
async function isGathered({ cluster, config }: IndexContext, { facts, copies }: LocalView): Promise<boolean> {
  const held = (node: string): number => copies.filter((copy) => copy.node === node && copy.settled).length;
  const nodes = await nodesOf(cluster, config.indices, 'warm');
  const chosen = nodes.find((node) => node === facts.settings[GATHERING_NODE]);
  if (chosen) return held(chosen) === facts.shards;
  const [best] = nodes.sort((a, b) => held(b) - held(a));
  if (!best) throw new Error('there is no warm node to shrink it on');
  await putSettings(cluster, facts.index, {
    [GATHERING_NODE]: best,
    [SHARDS_PER_NODE]: null,
    // Tied to one node, an index that picks its own replica count would drop its replicas.
    'index.auto_expand_replicas': 'false',
  });
  return held(best) === facts.shards;
}
