import { createHash } from 'node:crypto';
import { type Cluster, ClusterError } from '../cluster/cluster.ts';
import type { Config } from '../config/schema.ts';
import type { Source } from '../records/source.ts';
import { type IndexContext, indexContext } from './context.ts';
import { isoDay } from './days.ts';
import { findStored } from './find-stored.ts';
import { writeAlias } from './names.ts';
import { coversDay, type OpenIndex, openIndex, recordDay } from './open-index.ts';
import type { Placement, Target } from './placement.ts';
import { PlanReader } from './planning/plan.ts';
import { planFor } from './planning/plan-for.ts';
import { PromiseCache } from './promise-cache.ts';

/** Places events by each day's plan. `now` is the clock. */
export function clusterPlacement(cluster: Cluster, config: Config, now?: () => number): Placement {
  return new ClusterPlacement(indexContext(cluster, config, now));
}

interface Destination extends OpenIndex {
  /** By routing value. */
  readonly targets: Map<string | undefined, Target>;
  caughtUpAt: number;
}

const CATCH_UP_EVERY_MS = 60_000;

class ClusterPlacement implements Placement {
  private readonly context: IndexContext;
  private readonly plans = new PromiseCache<number, PlanReader>(16);
  private readonly datasets = new PromiseCache<string, { dataset: string }>(10_000);
  private readonly destinations = new PromiseCache<string, Destination>(128);
  private readonly forgetters = new WeakMap<Target, () => void>();

  constructor(context: IndexContext) {
    this.context = context;
  }

  async targetFor(source: Source, day: number, dataset: string): Promise<Target> {
    const { context } = this;
    const plan = await this.plans.get(day, async () => new PlanReader(await planFor(context, day)));
    const { index, routing } = await plan.place(source, () => this.settleDataset(source, day, dataset));
    const entry = this.destinations.get(index.name, async () => ({
      ...(await openIndex(context, index, day)),
      targets: new Map(),
      caughtUpAt: context.now(),
    }));
    const forget = (): void => this.destinations.forget(index.name, entry);

    const destination = await entry;
    if (!coversDay(destination.record, day)) {
      const record = await recordDay(context, destination.record, day);
      if (record.state !== 'open') {
        forget();
        return this.targetFor(source, day, dataset);
      }
      destination.record = record;
    }
    if (context.now() - destination.caughtUpAt > CATCH_UP_EVERY_MS) {
      destination.caughtUpAt = context.now();
      await unlessGone(destination.fields.catchUp(), forget);
    }
    return destination.targets.get(routing) ?? this.addTarget(destination, routing, forget);
  }

  invalidate(target: Target): void {
    this.forgetters.get(target)?.();
    // If everything was deleted, so were the plans, and others will have written new ones.
    this.plans.clear();
    this.datasets.clear();
  }

  private addTarget(
    { record, fields, sealed, targets }: Destination,
    routing: string | undefined,
    forget: () => void,
  ): Target {
    const target: Target = {
      index: writeAlias(record.name),
      routing,
      requireAlias: true,
      fields: fields.fields,
      hasRoom: (project) => fields.hasRoom(project),
      declare: (project, requests) => unlessGone(fields.declare(project, requests), forget),
      findStored: sealed.length > 0 ? (ids) => findStored(this.context.cluster, sealed, routing, ids) : undefined,
    };
    targets.set(routing, target);
    this.forgetters.set(target, forget);
    return target;
  }

  /**
   * An event's dataset can change with the config or the release, and its index must not. So the first dataset that
   * is seen of a log group, or of a folder of objects, stands for all of it for that day.
   */
  private async settleDataset(source: Source, day: number, dataset: string): Promise<string> {
    const folder = source.key?.slice(0, source.key.lastIndexOf('/') + 1).replace(/\d+/g, '');
    const origin = source.logGroup ?? (folder === undefined ? source.identity : `${source.bucket}/${folder}`);
    const id = `${isoDay(day)}:${createHash('sha256').update(origin).digest('base64url')}`;
    return (await this.datasets.get(id, () => this.context.datasets.createOnce(id, { dataset }))).dataset;
  }
}

/** If the index is gone, the write that follows finds that out too, and its events are placed anew. */
async function unlessGone(mappingUpdate: Promise<void>, forget: () => void): Promise<void> {
  try {
    await mappingUpdate;
  } catch (error) {
    forget();
    if (!(error instanceof ClusterError && error.type === 'index_not_found_exception')) throw error;
  }
}
