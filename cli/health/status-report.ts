import { alarmStates, type MetricQuery, recentValues } from '../../lambda/aws/cloudwatch.ts';
import { failurePlaces } from '../../lambda/aws/failure-places.ts';
import { queueDepth } from '../../lambda/aws/queue-depth.ts';
import { s3Store } from '../../lambda/aws/s3-store.ts';
import { alarmPrefixOf } from '../../lambda/config/alarms.ts';
import { METRIC_NAMESPACE } from '../../lambda/metrics/namespace.ts';
import { surveyFailures } from '../../lambda/recovery/survey.ts';
import { COVERAGE_KEY, parseCoverage } from '../../lambda/subscriber/coverage.ts';
import { findGaps, type Gap } from '../../lambda/subscriber/gaps.ts';
import type { DeployedStack } from '../support/stack.ts';

/** Long enough to hold a run of the rarest canary. */
export const RECENT_MS: number = 30 * 60_000;
/** Reading a dead letter hides it for a moment, so only a few are looked at. */
const FAILURES_EXAMINED = 50;

export interface StatusParts {
  readonly alarms: { readonly total: number; readonly firing: readonly string[] };
  readonly backlog: { readonly waiting: number; readonly inHand: number };
  /** Counts are totals over `RECENT_MS`, and the rest are the latest values in it. */
  readonly recent: {
    readonly indexed: number;
    readonly retried: number;
    readonly parked: number;
    readonly lagMs: number | undefined;
    readonly oldestMessageSeconds: number | undefined;
    readonly canarySearchableSeconds: number | undefined;
    readonly canaryDeliveredPercent: number | undefined;
  };
  readonly failures: { readonly total: number; readonly unexamined: number; readonly causes: Record<string, number> };
  readonly logGroups: {
    readonly sweptAt: number | undefined;
    readonly subscribed: number;
    readonly pending: number;
    readonly uncovered: readonly Gap[];
  };
}

/** A source stack lacks some parts. One that could not be read is under `unreadable`, with the reason. */
export interface StatusReport extends Partial<StatusParts> {
  readonly unreadable: Partial<Record<keyof StatusParts, string>>;
}

export async function readStatus(stack: DeployedStack): Promise<StatusReport> {
  const { QueueUrl, ConsumerFunction } = stack.outputs;
  const reading: { [Part in keyof StatusParts]: Promise<StatusParts[Part]> | undefined } = {
    alarms: readAlarms(stack),
    backlog: QueueUrl ? readBacklog(QueueUrl) : undefined,
    recent: ConsumerFunction ? readRecent(stack) : undefined,
    failures: readFailures(stack),
    logGroups: readLogGroups(stack),
  };
  const unreadable: Record<string, string> = {};
  const parts = Object.entries(reading).map(async ([part, pending]) => [
    part,
    await pending?.catch((error: Error) => {
      unreadable[part] = error.message || error.name;
    }),
  ]);
  return { ...Object.fromEntries(await Promise.all(parts)), unreadable };
}

async function readAlarms(stack: DeployedStack): Promise<StatusParts['alarms']> {
  const states = await alarmStates(alarmPrefixOf(stack.name));
  return { total: states.length, firing: states.flatMap(({ name, firing }) => (firing ? name : [])) };
}

async function readBacklog(url: string): Promise<StatusParts['backlog']> {
  const { visible, held } = await queueDepth(url);
  return { waiting: visible, inHand: held };
}

async function readRecent(stack: DeployedStack): Promise<StatusParts['recent']> {
  const own = (name: string, statistic: MetricQuery['statistic']): MetricQuery => ({
    namespace: METRIC_NAMESPACE,
    name,
    dimensions: { service: stack.name },
    statistic,
  });
  const dimensions = { QueueName: stack.output('QueueUrl').replace(/.*\//, '') };
  const values = await recentValues(
    {
      indexed: own('Indexed', 'Sum'),
      retried: own('Retried', 'Sum'),
      parked: own('Parked', 'Sum'),
      lag: own('LagMilliseconds', 'Maximum'),
      searchable: own('CanarySearchableSeconds', 'Maximum'),
      delivered: own('CanaryDeliveredPercent', 'Average'),
      oldest: { namespace: 'AWS/SQS', name: 'ApproximateAgeOfOldestMessage', dimensions, statistic: 'Maximum' },
    },
    RECENT_MS,
  );
  const total = (counts: readonly number[]): number => counts.reduce((sum, count) => sum + count, 0);
  return {
    indexed: total(values.indexed),
    retried: total(values.retried),
    parked: total(values.parked),
    lagMs: values.lag[0],
    oldestMessageSeconds: values.oldest[0],
    canarySearchableSeconds: values.searchable[0],
    canaryDeliveredPercent: values.delivered[0],
  };
}

async function readFailures({ outputs }: DeployedStack): Promise<StatusParts['failures']> {
  const { total, unexamined, causes } = await surveyFailures(failurePlaces(outputs), {}, { limit: FAILURES_EXAMINED });
  return { total, unexamined, causes: Object.fromEntries(causes.map(({ cause, count }) => [cause, count])) };
}

export async function readLogGroups(stack: DeployedStack): Promise<StatusParts['logGroups']> {
  const store = s3Store(stack.output('StoreBucket'));
  const coverage = parseCoverage(await store.read(COVERAGE_KEY));
  if (!coverage) return { sweptAt: undefined, subscribed: 0, pending: 0, uncovered: [] };
  const { sweptAt, pending, groups } = coverage;
  const subscribed = groups.filter(({ status }) => status === 'subscribed').length;
  return { sweptAt, subscribed, pending, uncovered: await findGaps(coverage, store, Date.now()) };
}
