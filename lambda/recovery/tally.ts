import type { Failure } from './failure.ts';

/** Examples enough to see a pattern in. The counts are exact regardless. */
const MOST_DISTINCT = 1000;
const MOST_SHOWN = 5;

export interface Counted {
  readonly text: string;
  readonly count: number;
}

export interface CauseSummary {
  readonly cause: string;
  readonly count: number;
  /** How many documents the cluster refused. */
  readonly documents: number;
  readonly oldest: string;
  readonly newest: string;
  /** The most frequent few. */
  readonly reasons: readonly Counted[];
  readonly sources: readonly Counted[];
}

interface Group {
  count: number;
  documents: number;
  oldest: number;
  newest: number;
  readonly reasons: Map<string, number>;
  readonly sources: Map<string, number>;
}

/** Counts failures by cause, in memory that does not grow with their number. */
export class Tally {
  total = 0;
  private readonly groups = new Map<string, Group>();

  add({ cause, reason, source, time, documents = 0 }: Failure): void {
    const empty = { count: 0, documents: 0, oldest: time, newest: time, reasons: new Map(), sources: new Map() };
    const group = this.groups.getOrInsert(cause, empty);
    this.total++;
    group.count++;
    group.documents += documents;
    group.oldest = Math.min(group.oldest, time);
    group.newest = Math.max(group.newest, time);
    countIn(group.reasons, reason);
    countIn(group.sources, source);
  }

  /** The most frequent cause first. */
  get causes(): CauseSummary[] {
    return [...this.groups]
      .map(([cause, { count, documents, oldest, newest, reasons, sources }]) => ({
        cause,
        count,
        documents,
        oldest: new Date(oldest).toISOString(),
        newest: new Date(newest).toISOString(),
        reasons: mostFrequent(reasons),
        sources: mostFrequent(sources),
      }))
      .sort((a, b) => b.count - a.count || (a.cause < b.cause ? -1 : 1));
  }
}

function countIn(counts: Map<string, number>, text: string): void {
  if (counts.has(text) || counts.size < MOST_DISTINCT) counts.set(text, (counts.get(text) ?? 0) + 1);
}

function mostFrequent(counts: ReadonlyMap<string, number>): Counted[] {
  return [...counts]
    .map(([text, count]) => ({ text, count }))
    .sort((a, b) => b.count - a.count || (a.text < b.text ? -1 : 1))
    .slice(0, MOST_SHOWN);
}
