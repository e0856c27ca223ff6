import { publishMetrics } from '../metrics/publish.ts';
import type { Consumed } from './consume.ts';

/** Prints one invocation's books. The stack's name is the only dimension. */
export function publishBooks(
  stack: string,
  { invocation, unfinished }: Consumed,
  ruleMatches: Map<string, number>,
): void {
  const { books, earliestSourceTime, faults } = invocation;
  const failures = (ofCluster: boolean): number =>
    faults.values().reduce((sum, fault) => sum + (fault.fromCluster === ofCluster ? fault.messages : 0), 0);
  const values = {
    // What was left unfinished is read again, and counted then.
    Read: books.read - books.unfinished,
    Indexed: books.indexed,
    Duplicate: books.duplicate,
    Dropped: books.dropped,
    Parked: books.parked,
    Retried: books.retried + books.unfinished,
    MessagesHandedBack: unfinished.length,
    ClusterFailures: failures(true),
    OtherFailures: failures(false),
    Bytes: books.bytes,
    ...(Number.isFinite(earliestSourceTime) && { LagMilliseconds: Math.max(0, Date.now() - earliestSourceTime) }),
  };
  // As a dimension, each rule would be a metric to pay for. This way Logs Insights can add them up.
  const matched = [...ruleMatches].filter(([, count]) => count > 0);
  publishMetrics(
    stack,
    values,
    matched.length > 0 ? { metadata: { ruleMatches: JSON.stringify(Object.fromEntries(matched)) } } : {},
  );
}
