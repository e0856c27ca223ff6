import { Metrics, MetricUnit } from '@aws-lambda-powertools/metrics';
import { resourceFromEnvironment } from '../config/environment.ts';
import { METRIC_NAMESPACE } from '../consumer/metrics.ts';

/** Prints one embedded metric under the stack's name. Its unit is the last word of its name, else a count. */
export function publishMetric(name: string, value: number): void {
  const serviceName = resourceFromEnvironment('LOGFERRY_STACK_NAME');
  const unit = (['Percent', 'Seconds'] as const).find((word) => name.endsWith(word)) ?? MetricUnit.Count;
  new Metrics({ namespace: METRIC_NAMESPACE, serviceName }).addMetric(name, unit, value).publishStoredMetrics();
}
