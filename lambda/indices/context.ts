import type { Cluster } from '../cluster/cluster.ts';
import type { Config } from '../config/schema.ts';
import type { Contents } from './contents.ts';
import type { Ledger } from './field-budget.ts';
import type { IndexRecord } from './index-record.ts';
import type { Plan } from './planning/plan.ts';
import { StateStore } from './state-store.ts';

/** A cluster, with what logferry keeps in it about its indices. */
export interface IndexContext {
  readonly cluster: Cluster;
  readonly config: Config;
  readonly now: () => number;
  /** By ISO day. */
  readonly plans: StateStore<Plan>;
  /** By ISO day and source: the dataset whose index takes that source, for projects that are split by dataset. */
  readonly datasets: StateStore<{ readonly dataset: string }>;
  /** These three are by index name. */
  readonly records: StateStore<IndexRecord>;
  readonly ledgers: StateStore<Ledger>;
  readonly contents: StateStore<Contents>;
}

export function indexContext(cluster: Cluster, config: Config, now: () => number = Date.now): IndexContext {
  return {
    cluster,
    config,
    now,
    plans: new StateStore(cluster, config, 'plan'),
    datasets: new StateStore(cluster, config, 'dataset'),
    records: new StateStore(cluster, config, 'index'),
    ledgers: new StateStore(cluster, config, 'fields'),
    contents: new StateStore(cluster, config, 'contents'),
  };
}

export async function allRecords({ records }: IndexContext): Promise<IndexRecord[]> {
  return (await records.list()).map(({ value }) => value);
}

/** Changes some of a record's values, whatever else has changed since it was read. */
export function amendRecord(
  context: IndexContext,
  record: IndexRecord,
  change: Partial<IndexRecord>,
): Promise<IndexRecord> {
  return context.records.update(record.name, (current = record) => ({ ...current, ...change }));
}

/** The index must refuse writes already: from here on, its events are looked up in it and stored elsewhere. */
export function markSealed(context: IndexContext, record: IndexRecord): Promise<IndexRecord> {
  return context.records.update(record.name, (current = record) =>
    current.state === 'open' ? { ...current, state: 'sealed' } : current,
  );
}
