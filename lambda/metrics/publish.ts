import { Metrics, MetricUnit } from '@aws-lambda-powertools/metrics';
import { METRIC_NAMESPACE } from './namespace.ts';

const UNITS = ['Bytes', 'Percent', 'Milliseconds', 'Seconds'] as const;

export interface MetricDetails {
  readonly dimensions?: Record<string, string>;
  /** Goes in the log line, and is no metric. */
  readonly metadata?: Record<string, string>;
}

/** Prints embedded metrics under the stack's name. A metric's unit is the last word of its name, else a count. */
export function publishMetrics(stack: string, values: Record<string, number>, details: MetricDetails = {}): void {
  const metrics = new Metrics({
    namespace: METRIC_NAMESPACE,
    serviceName: stack,
    defaultDimensions: details.dimensions,
  });
  for (const [name, value] of Object.entries(values)) {
    metrics.addMetric(name, UNITS.find((unit) => name.endsWith(unit)) ?? MetricUnit.Count, value);
  }
  for (const [name, text] of Object.entries(details.metadata ?? {})) metrics.addMetadata(name, text);
  metrics.publishStoredMetrics();
}
