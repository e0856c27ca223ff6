import pLimit from 'p-limit';
import { allRecords, type IndexContext } from '../indices/context.ts';
import { fieldsByProject, type Ledger } from '../indices/field-budget.ts';
import { primaryTotal } from '../indices/inspect.ts';
import { type Action, nextAction } from './schedule.ts';
import { type IndexView, plannedIndices, surveyIndex } from './survey.ts';

export const TIERS = ['hot', 'warm', 'cold'] as const;
type Tier = (typeof TIERS)[number];

export interface IndexSummary {
  readonly name: string;
  readonly tier: Tier;
  /** Of the primary shards, as are all sizes here. */
  readonly bytes: number;
  readonly shards: number;
  readonly largestShardBytes: number;
  readonly events: number;
  readonly fields: number;
  readonly fieldBudget: number;
  readonly next: Action | undefined;
}

export interface ProjectSummary {
  readonly name: string;
  /** Its share of each index's size, by its share of the events. */
  bytes: number;
  events: number;
  /** Of the indices in the cluster that hold it, which others may share. */
  shards: number;
  tiers: Tier[];
  oldestEvent: number | undefined;
  /** The fields charged to it in the latest index that holds it. */
  fields: number;
  readonly indices: string[];
}

export interface Overview {
  readonly indices: readonly IndexSummary[];
  /** The biggest first. */
  readonly projects: readonly ProjectSummary[];
}

/** Surveys every index, and changes nothing. One that cannot be surveyed is passed to `onFailure` and left out. */
export async function surveyAll(
  context: IndexContext,
  onFailure: (index: string, error: Error) => void,
): Promise<IndexView[]> {
  const planned = await plannedIndices(context);
  const records = (await allRecords(context)).filter(({ state }) => state !== 'deleted');
  const views = await pLimit(4).map(records, (record) =>
    surveyIndex(context, record, { planned, readOnly: true }).catch(
      (error: Error) => void onFailure(record.name, error),
    ),
  );
  return views.filter((view) => view !== undefined);
}

export async function overviewOf(context: IndexContext, views: Iterable<IndexView>): Promise<Overview> {
  const existing = [...views].filter(({ record, facts }) => facts || record.state === 'archived');
  existing.sort((a, b) => a.record.lastDay - b.record.lastDay || (a.record.name < b.record.name ? -1 : 1));
  const ledgers = await pLimit(4).map(existing, ({ record }) => context.ledgers.get(record.name));
  const projects = new Map<string, ProjectSummary>();
  const indices = existing.map((view, at) => {
    const ledger = ledgers[at]?.value;
    const index = summarize(context, view, ledger);
    addToProjects(projects, view, index, ledger);
    return index;
  });
  return { indices, projects: [...projects.values()].sort((a, b) => b.bytes - a.bytes) };
}

function summarize({ config, now }: IndexContext, view: IndexView, ledger: Ledger | undefined): IndexSummary {
  const { record, facts, copies, contents } = view;
  return {
    name: record.name,
    tier: !facts ? 'cold' : record.warm ? 'warm' : 'hot',
    bytes: facts ? primaryTotal(copies, 'bytes') : (record.snapshot?.bytes ?? 0),
    shards: facts?.shards ?? 0,
    largestShardBytes: Math.max(0, ...copies.map(({ bytes }) => bytes)),
    events: contents?.documents ?? 0,
    fields: ledger?.entries.length ?? 0,
    fieldBudget: ledger?.budget ?? config.indices.fieldBudget,
    next: nextAction(config, view, now()),
  };
}

function addToProjects(
  projects: Map<string, ProjectSummary>,
  { contents }: IndexView,
  index: IndexSummary,
  ledger: Ledger | undefined,
): void {
  const fields = ledger && fieldsByProject(ledger);
  for (const [name, events, oldest] of contents?.projects ?? []) {
    const project = projects.getOrInsert(name, {
      name,
      bytes: 0,
      events: 0,
      shards: 0,
      tiers: [],
      oldestEvent: undefined,
      fields: 0,
      indices: [],
    });
    project.bytes += Math.round((index.bytes * events) / index.events);
    project.events += events;
    project.shards += index.shards;
    project.tiers = TIERS.filter((tier) => tier === index.tier || project.tiers.includes(tier));
    if (oldest !== null) project.oldestEvent = Math.min(project.oldestEvent ?? oldest, oldest);
    project.fields = fields?.get(name) ?? 0;
    project.indices.push(index.name);
  }
}
