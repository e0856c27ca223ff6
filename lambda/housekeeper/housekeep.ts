import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { ClusterError } from '../cluster/cluster.ts';
import { allRecords, type IndexContext } from '../indices/context.ts';
import { dayOf } from '../indices/days.ts';
import type { IndexRecord } from '../indices/index-record.ts';
import { planFor } from '../indices/planning/plan-for.ts';
import { installTemplate } from '../indices/settings.ts';
import { ACTIONS, type ActionName, nextAction } from './schedule.ts';
import { archive } from './steps/archive.ts';
import { expire, release } from './steps/expire.ts';
import { resize, startSplit } from './steps/resize.ts';
import type { Progress, StepContext } from './steps/step.ts';
import { warm } from './steps/warm.ts';
import { type IndexView, plannedIndices, surveyIndex } from './survey.ts';
import { keepUp, spreadOverZones } from './upkeep.ts';

export interface Housekeeping {
  readonly done: { index: string; action: ActionName }[];
  /** The next run goes on with these. */
  readonly unfinished: { index: string; waitingFor: string }[];
  readonly failures: { subject: string; reason: string }[];
  /** Each index as it was last seen. */
  readonly views: Map<string, IndexView>;
}

/** Late enough for the day's volume and config changes to count, early enough for several tries. */
const PLAN_AHEAD_MS = 2 * 3_600_000;
/** Moves, merges and snapshots cost disk and I/O, so a backlog of them is worked off a few at a time. */
const HEAVY_AT_ONCE = 3;
const LIGHT_AT_ONCE = 4;
const LONGEST_POLL_MS = 10_000;
/** Amazon's hourly snapshots cause these. */
const BUSY = new Set(['snapshot_in_progress_exception', 'concurrent_snapshot_execution_exception']);

/** One run. It starts no step after `deadline`, a time by the real clock. A failure stops only its own index. */
export function housekeep(context: IndexContext, deadline: number): Promise<Housekeeping> {
  return new Run(context, deadline).run();
}

class Run {
  private readonly context: StepContext;
  private readonly deadline: number;
  private readonly result: Housekeeping = { done: [], unfinished: [], failures: [], views: new Map() };
  private planned: ReadonlySet<string> = new Set();

  constructor(context: IndexContext, deadline: number) {
    this.context = { ...context, merging: new Set() };
    this.deadline = deadline;
  }

  async run(): Promise<Housekeeping> {
    const { context } = this;
    await this.attempt('the index template', () => installTemplate(context.cluster, context.config));
    await this.attempt('zone awareness', () => spreadOverZones(context));
    for (const day of new Set([context.now(), context.now() + PLAN_AHEAD_MS].map(dayOf))) {
      await this.attempt('the plan', () => planFor(context, day));
    }
    this.planned = await plannedIndices(context);

    const records = (await allRecords(context)).filter(({ state }) => state !== 'deleted');
    await this.forEach(records, LIGHT_AT_ONCE, async (record) => {
      const view = await this.survey(record);
      // An index whose settings cannot be changed may still be due to go.
      await this.attempt(record.name, () => keepUp(context, view));
    });

    // Deleting frees the disk that the rest may need, and a split holds up writes while it lasts.
    const due = this.dueIndices();
    const lanes = [
      due.filter(({ action }) => action === 'release' || action === 'delete'),
      due.filter(({ action, record }) => (action === 'split' || action === 'resize') && record.state === 'open'),
    ];
    lanes.push(due.filter((each) => !lanes.some((lane) => lane.includes(each))));
    await Promise.all(
      lanes.map((lane) =>
        this.forEach(
          lane.map(({ record }) => record),
          HEAVY_AT_ONCE,
          (record) => this.advance(record),
        ),
      ),
    );
    return this.result;
  }

  /** In an order that the next run will repeat, so that it goes on with the same indices. */
  private dueIndices(): { record: IndexRecord; action: ActionName }[] {
    return [...this.result.views.values()]
      .flatMap((view) => {
        const action = this.dueAction(view);
        return action ? [{ record: view.record, action }] : [];
      })
      .sort(
        (a, b) =>
          ACTIONS.indexOf(a.action) - ACTIONS.indexOf(b.action) ||
          a.record.lastDay - b.record.lastDay ||
          a.record.name.localeCompare(b.record.name),
      );
  }

  private dueAction(view: IndexView): ActionName | undefined {
    const now = this.context.now();
    const action = nextAction(this.context.config, view, now);
    return action && action.at <= now ? action.name : undefined;
  }

  /** Takes one index through every action that is due, looking at it afresh before each step. */
  private async advance({ name }: IndexRecord): Promise<void> {
    let waitingFor = 'the next run';
    for (let pollMs = 50; Date.now() < this.deadline;) {
      const record = (await this.context.records.get(name))?.value;
      const view = record && (await this.survey(record));
      const action = view && this.dueAction(view);
      if (!action) return;
      const progress = await this.step(action, view).catch((error: unknown): Progress => {
        if (error instanceof ClusterError && BUSY.has(error.type ?? '')) return { waitingFor: 'another snapshot' };
        throw error;
      });
      if (progress === 'done') this.result.done.push({ index: name, action });
      if (typeof progress === 'string') continue;
      waitingFor = progress.waitingFor;
      await sleep(Math.min(pollMs, Math.max(0, this.deadline - Date.now())));
      pollMs = Math.min(pollMs * 1.5, LONGEST_POLL_MS);
    }
    this.result.unfinished.push({ index: name, waitingFor });
  }

  private async step(action: ActionName, view: IndexView): Promise<Progress> {
    if (action === 'release') return release(this.context, view);
    if (action === 'delete') return expire(this.context, view);
    const { facts } = view;
    if (!facts) throw new Error(`it is not in the cluster, so there is nothing to ${action}`);
    return { archive, resize, split: startSplit, warm }[action](this.context, { ...view, facts });
  }

  private async survey(record: IndexRecord): Promise<IndexView> {
    const view = await surveyIndex(this.context, record, { planned: this.planned });
    this.result.views.set(record.name, view);
    return view;
  }

  private async forEach(
    records: readonly IndexRecord[],
    atOnce: number,
    work: (record: IndexRecord) => Promise<void>,
  ): Promise<void> {
    await pLimit(atOnce).map(records, async (record) => {
      if (Date.now() < this.deadline) await this.attempt(record.name, () => work(record));
      else this.result.unfinished.push({ index: record.name, waitingFor: 'the next run' });
    });
  }

  private async attempt(subject: string, work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.result.failures.push({ subject, reason: error instanceof Error ? error.message : String(error) });
    }
  }
}
