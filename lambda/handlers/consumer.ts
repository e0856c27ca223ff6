import type { Context, SQSBatchResponse, SQSEvent } from 'aws-lambda';
import { Lookout } from '../alerts/immediate/lookout.ts';
import { checkDeployedCluster } from '../aws/consumer-checkup.ts';
import { lazyObjects, lazyQueue } from '../aws/consumer-ports.ts';
import { connectDestination } from '../aws/destination.ts';
import { loadRules } from '../aws/rules.ts';
import { sparingCanary } from '../canary/exemption.ts';
import { configParsedAtSynth } from '../config/deployed-files.ts';
import { resourceFromEnvironment } from '../config/environment.ts';
import type { Config } from '../config/schema.ts';
import { consume } from '../consumer/consume.ts';
import type { Services } from '../consumer/invocation.ts';
import { publishBooks } from '../consumer/metrics.ts';
import type { DOCTOR_EVENT, Finding } from '../doctor/finding.ts';
import { LazyLog } from '../metrics/lazy-log.ts';
import { clusterStages } from '../pipeline/cluster-stages.ts';
import { makeRoomForBatch } from '../pipeline/lean-heap.ts';
import { tuneEngine } from '../pipeline/tune-engine.ts';

// Before the runtime parses the first batch, which is enough to make the heap grow.
tuneEngine();

let services: (Services & { readonly log: LazyLog; readonly lookout: Lookout | undefined }) | undefined;

export async function handler(
  event: SQSEvent | typeof DOCTOR_EVENT,
  context: Context,
): Promise<SQSBatchResponse | Finding[]> {
  if (!('Records' in event)) return checkDeployedCluster();
  services ??= await connect();
  const deliveries = event.Records.map(({ messageId, receiptHandle, body, attributes }) => ({
    messageId,
    receiptHandle,
    body,
    receiveCount: Number(attributes.ApproximateReceiveCount),
  }));
  const consumed = await consume(services, deliveries, context.getRemainingTimeInMillis());
  publishBooks(resourceFromEnvironment('LOGFERRY_STACK_NAME'), consumed, services.stages.rules.takeMatchCounts());
  await services.lookout?.finish();
  await services.log.written;
  makeRoomForBatch(deliveries.reduce((bytes, { body }) => bytes + body.length, 0));
  return { batchItemFailures: consumed.unfinished.map(({ messageId }) => ({ itemIdentifier: messageId })) };
}

async function connect(): Promise<NonNullable<typeof services>> {
  const config = await configParsedAtSynth();
  const [cluster, rules] = await Promise.all([connectDestination(config.destination), loadRules(config)]);
  const log = new LazyLog('consumer');
  const lookout = lookoutFor(config, log);
  return {
    stages: clusterStages(cluster, config, sparingCanary(lookout?.watching(rules) ?? rules)),
    queue: lazyQueue(resourceFromEnvironment('LOGFERRY_QUEUE_URL')),
    objects: lazyObjects(config, resourceFromEnvironment('LOGFERRY_STORE_BUCKET')),
    log,
    lookout,
  };
}

function lookoutFor({ alerts }: Config, log: LazyLog): Lookout | undefined {
  const immediate = alerts.filter((alert) => alert.kind === 'immediate');
  if (immediate.length === 0) return undefined;
  const alertsFunction = resourceFromEnvironment('LOGFERRY_ALERTS_FUNCTION');
  const store = resourceFromEnvironment('LOGFERRY_STORE_BUCKET');
  return new Lookout(immediate, {
    report: async (report) => (await import('../aws/sighting-reports.ts')).handOver(alertsFunction, store, report),
    warn: (message, details) => log.warn(message, details),
    now: () => Date.now(),
  });
}
