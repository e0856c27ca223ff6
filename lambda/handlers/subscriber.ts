import { setTimeout as sleep } from 'node:timers/promises';
import { Logger } from '@aws-lambda-powertools/logger';
import type { Context } from 'aws-lambda';
import { cloudWatchLogs } from '../aws/cloudwatch-logs.ts';
import { readJsonObject, writeJsonObject } from '../aws/json-object.ts';
import { s3Store } from '../aws/s3-store.ts';
import { requestCatchUp } from '../backfill/catch-up.ts';
import { deployedConfig } from '../config/deployed.ts';
import { resourceFromEnvironment } from '../config/environment.ts';
import { publishMetrics } from '../metrics/publish.ts';
import { answer, type ResourceEvent, type ResourceResult } from '../setup/custom-resource.ts';
import { COVERAGE_KEY, type Coverage, parseCoverage } from '../subscriber/coverage.ts';
import { findGaps } from '../subscriber/gaps.ts';
import {
  announceRemoval,
  filterSelection,
  needsAnotherRound,
  removalSweep,
  untilRemoval,
} from '../subscriber/lifecycle.ts';
import { paced } from '../subscriber/logs-api.ts';
import { reconcileNewGroup, type Subscriber } from '../subscriber/reconcile.ts';
import { filterNameOf } from '../subscriber/selection.ts';
import { sweep } from '../subscriber/sweep.ts';

interface RuleEvent {
  readonly detail?: { eventName?: string; errorCode?: string; requestParameters?: { logGroupName?: string } | null };
}

type StackEvent = ResourceEvent & { readonly round?: number };

/** For the groups in hand to finish, the record to be stored and CloudFormation to be answered. */
const WIND_DOWN_MS = 60_000;

let connected: { subscriber: Subscriber; log: Logger; sweepEvery: number } | undefined;

export async function handler(event: RuleEvent | StackEvent, context: Context): Promise<void> {
  const remainingMs = context.getRemainingTimeInMillis();
  const deadline = Date.now() + remainingMs - WIND_DOWN_MS;
  if ('RequestType' in event) return answer(event, remainingMs, () => followStack(event, context, deadline));
  const { subscriber, sweepEvery } = await connect();
  if (event.detail?.eventName !== 'CreateLogGroup') {
    // Two sweeps at once would together exceed the quotas.
    const beforeNextSweep = Math.min(deadline, Date.now() + 0.9 * sweepEvery);
    await record((previous) => sweep(subscriber, { previous, deadline: beforeNextSweep }));
    return;
  }
  const name = event.detail.requestParameters?.logGroupName;
  if (name && !event.detail.errorCode) await reconcileNewGroup(subscriber, name);
}

async function followStack(event: StackEvent, context: Context, deadline: number): Promise<ResourceResult> {
  const { subscriber } = await connect();
  if (event.RequestType !== 'Delete') {
    await record((previous) => sweep(subscriber, { previous, deadline }));
    return {};
  }
  const { round = 1 } = event;
  await announceRemoval(s3Store(resourceFromEnvironment('LOGFERRY_STORE_BUCKET')));
  const coverage = await record((previous) => removalSweep(subscriber, previous, deadline));
  if (!needsAnotherRound(coverage, round, Date.now() >= deadline)) return {};
  const { invokeLater } = await import('../aws/invoke.ts');
  await invokeLater(context.invokedFunctionArn, { ...event, round: round + 1 });
  return { handedOver: true };
}

async function record(run: (previous: Coverage | undefined) => Promise<Coverage>): Promise<Coverage> {
  const store = resourceFromEnvironment('LOGFERRY_STORE_BUCKET');
  const coverage = await run(parseCoverage(await readJsonObject(store, COVERAGE_KEY)));
  await writeJsonObject(store, COVERAGE_KEY, coverage);
  const gaps = await findGaps(coverage, s3Store(store), Date.now());
  (await connect()).log.info('swept', { pending: coverage.pending, uncovered: gaps.length });
  const uncovered = gaps.filter(({ polledUpTo }) => polledUpTo === undefined);
  publishMetrics(resourceFromEnvironment('LOGFERRY_STACK_NAME'), { UncoveredLogGroups: uncovered.length });
  return coverage;
}

async function connect(): Promise<NonNullable<typeof connected>> {
  if (connected) return connected;
  const { logGroups } = await deployedConfig();
  const forwarderArn = resourceFromEnvironment('LOGFERRY_FORWARDER_ARN');
  const log = new Logger({ serviceName: 'subscriber' });
  const clock = { now: () => Date.now(), sleep };
  const store = s3Store(resourceFromEnvironment('LOGFERRY_STORE_BUCKET'));
  const subscriber: Subscriber = {
    logs: paced(untilRemoval(cloudWatchLogs(forwarderArn), store), clock),
    clock,
    selection: filterSelection(logGroups),
    filterName: filterNameOf(resourceFromEnvironment('LOGFERRY_STACK_NAME')),
    forwarderArn,
    requestCatchUp: (group) => requestCatchUp(store, group, clock.now()),
    onChange: async ({ name }, change) => log.info(`filter ${change}`, { logGroup: name }),
  };
  connected = { subscriber, log, sweepEvery: logGroups.sweepEvery };
  return connected;
}
