import { type Contents, surveyContents } from '../indices/contents.ts';
import type { IndexContext } from '../indices/context.ts';
import { dayOf, isoDay } from '../indices/days.ts';
import type { IndexRecord } from '../indices/index-record.ts';
import { type IndexFacts, primaryTotal, readFacts, readShards, type ShardCopy } from '../indices/inspect.ts';
import { writeAlias } from '../indices/names.ts';

/** One index as it is now. The housekeeper remembers nothing else between steps, so it can be killed at any. */
export interface IndexView {
  readonly record: IndexRecord;
  /** Undefined if the index is not in the cluster. */
  readonly facts: IndexFacts | undefined;
  readonly copies: readonly ShardCopy[];
  readonly contents: Contents | undefined;
  /** Whether today's or tomorrow's plan sends events to it. */
  readonly planned: boolean;
}

export interface SurveyOptions {
  readonly planned: ReadonlySet<string>;
  /** Writes nothing, and so takes no earlier survey of an index that has grown since. */
  readonly readOnly?: boolean;
}

/** Counting a busy index by project is work for the cluster, and nothing is removed on the strength of an open one's. */
const OPEN_SURVEY_LIFE_MS = 3_600_000;

export async function plannedIndices({ plans, now }: IndexContext): Promise<Set<string>> {
  const today = dayOf(now());
  const stored = await Promise.all([today, today + 1].map((day) => plans.get(isoDay(day))));
  return new Set(stored.flatMap((plan) => plan?.value.streams.map(({ index }) => index) ?? []));
}

export async function surveyIndex(
  context: IndexContext,
  record: IndexRecord,
  options: SurveyOptions,
): Promise<IndexView> {
  const { cluster } = context;
  const facts = await readFacts(cluster, writeAlias(record.name));
  const stored = await context.contents.get(record.name);
  const view = { record, facts, copies: [], contents: stored?.value, planned: options.planned.has(record.name) };
  if (!facts || facts.closed) return view;

  const copies = await readShards(cluster, facts.index);
  const now = context.now();
  const isUnchanged = stored?.value.documents === primaryTotal(copies, 'documents');
  const isRecent =
    record.state === 'open' && !options.readOnly && now - (stored?.value.surveyedAt ?? 0) < OPEN_SURVEY_LIFE_MS;
  if (isUnchanged || isRecent || record.state === 'archived') return { ...view, copies };
  const contents = await surveyContents(cluster, facts.index, now);
  if (!options.readOnly) await context.contents.replace(record.name, stored, contents);
  return { ...view, copies, contents };
}
