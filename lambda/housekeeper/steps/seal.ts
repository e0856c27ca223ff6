import { type Cluster, call } from '../../cluster/cluster.ts';
import { type IndexContext, markSealed } from '../../indices/context.ts';
import { readMapping } from '../../indices/inspect.ts';
import type { LocalView } from './step.ts';

/** Returns once the writes in flight have ended, which setting `index.blocks.write` does not wait for. */
export async function blockWrites(context: IndexContext, view: LocalView): Promise<void> {
  await assertOwn(context, view);
  const { index } = view.facts;
  const { acknowledged } = await call<{ acknowledged: boolean }>(context.cluster, {
    method: 'PUT',
    path: `/${index}/_block/write`,
    timeoutMs: 90_000,
  });
  if (!acknowledged) throw new Error(`not every shard of ${index} took the write block`);
}

/** Makes the index read-only for good. False if there was something to do, so that it must be surveyed again. */
export async function isSealed(context: IndexContext, view: LocalView): Promise<boolean> {
  const { record, facts, contents } = view;
  if (record.state !== 'open' && facts.writeBlocked) {
    return (await countDocuments(context.cluster, facts.index)) === contents?.documents;
  }
  // In this order. Late events are looked up in a sealed index, which proves nothing while it can still be written.
  await blockWrites(context, view);
  await markSealed(context, record);
  return false;
}

/** Fails unless every shard answers. */
export async function countDocuments(cluster: Cluster, index: string): Promise<number> {
  await call(cluster, { method: 'POST', path: `/${index}/_refresh` });
  type Reply = { count: number; _shards: { total: number; successful: number } };
  const { count, _shards: shards } = await call<Reply>(cluster, { method: 'GET', path: `/${index}/_count` });
  if (shards.successful < shards.total)
    throw new Error(`only ${shards.successful} of ${shards.total} shards of ${index} answer`);
  return count;
}

export async function assertOwn({ cluster }: IndexContext, { record, facts }: LocalView): Promise<void> {
  if ((await readMapping(cluster, facts.index))?._meta?.logferry?.index !== record.name) {
    throw new Error(`logferry did not create ${facts.index}, and leaves it alone`);
  }
}
