import { Logger } from '@aws-lambda-powertools/logger';
import type { Context, SQSBatchResponse, SQSEvent } from 'aws-lambda';
import { lazyObjects, lazyQueue } from '../aws/consumer-ports.ts';
import { connectDestination } from '../aws/destination.ts';
import { loadRules } from '../aws/rules.ts';
import { deployedConfig } from '../config/deployed.ts';
import { resourceFromEnvironment } from '../config/environment.ts';
import { consume } from '../consumer/consume.ts';
import type { Services } from '../consumer/invocation.ts';
import { publishBooks } from '../consumer/metrics.ts';
import { clusterStages } from '../pipeline/cluster-stages.ts';

let services: Services | undefined;

export async function handler(event: SQSEvent, context: Context): Promise<SQSBatchResponse> {
  services ??= await connect();
  const deliveries = event.Records.map(({ messageId, receiptHandle, body, attributes }) => ({
    messageId,
    receiptHandle,
    body,
    receiveCount: Number(attributes.ApproximateReceiveCount),
  }));
  const consumed = await consume(services, deliveries, context.getRemainingTimeInMillis());
  publishBooks(resourceFromEnvironment('LOGFERRY_STACK_NAME'), consumed, services.stages.rules.takeMatchCounts());
  return { batchItemFailures: consumed.unfinished.map(({ messageId }) => ({ itemIdentifier: messageId })) };
}

async function connect(): Promise<Services> {
  const config = await deployedConfig();
  const [cluster, rules] = await Promise.all([connectDestination(config.destination), loadRules(config)]);
  return {
    stages: clusterStages(cluster, config, rules),
    queue: lazyQueue(resourceFromEnvironment('LOGFERRY_QUEUE_URL')),
    objects: lazyObjects(config, resourceFromEnvironment('LOGFERRY_STORE_BUCKET')),
    log: new Logger({ serviceName: 'consumer' }),
  };
}
