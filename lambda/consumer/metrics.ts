import { Metrics, MetricUnit } from '@aws-lambda-powertools/metrics';
import type { Consumed } from './consume.ts';

export const METRIC_NAMESPACE = 'logferry';

/** Prints one invocation's books as embedded metrics. The stack's name is the only dimension. */
export function publishBooks(
  stack: string,
  { invocation, unfinished }: Consumed,
  ruleMatches: Map<string, number>,
): void {
  const { books, earliestSourceTime, faults } = invocation;
  const metrics = new Metrics({ namespace: METRIC_NAMESPACE, serviceName: stack });
  const counts = {
    // What was left unfinished is read again, and counted then.
    Read: books.read - books.unfinished,
    Indexed: books.indexed,
    Duplicate: books.duplicate,
    Dropped: books.dropped,
    Parked: books.parked,
    Retried: books.retried + books.unfinished,
    MessagesHandedBack: unfinished.length,
    ClusterFailures: [...faults.values()].reduce((sum, fault) => sum + (fault.fromCluster ? fault.messages : 0), 0),
  };
  for (const [name, count] of Object.entries(counts)) metrics.addMetric(name, MetricUnit.Count, count);
  metrics.addMetric('Bytes', MetricUnit.Bytes, books.bytes);
  if (Number.isFinite(earliestSourceTime)) {
    metrics.addMetric('Lag', MetricUnit.Milliseconds, Math.max(0, Date.now() - earliestSourceTime));
  }
  // As a dimension, each rule would be a metric to pay for. This way Logs Insights can add them up.
  const matched = [...ruleMatches].filter(([, count]) => count > 0);
  if (matched.length > 0) metrics.addMetadata('ruleMatches', JSON.stringify(Object.fromEntries(matched)));
  metrics.publishStoredMetrics();
}
