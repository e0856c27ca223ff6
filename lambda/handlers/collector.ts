import { Logger } from '@aws-lambda-powertools/logger';
import type { LambdaFunctionURLEvent } from 'aws-lambda';
import { bodyStore } from '../aws/body-store.ts';
import { readSecret } from '../aws/secrets.ts';
import { sqsQueue } from '../aws/sqs-queue.ts';
import { type Collector, collect, type Reply } from '../collector/collect.ts';
import { Senders } from '../collector/senders.ts';
import { deployedConfig } from '../config/deployed.ts';
import { resourceFromEnvironment } from '../config/environment.ts';

let collector: Collector | undefined;

export async function handler(event: LambdaFunctionURLEvent): Promise<Reply> {
  collector ??= await connect();
  return collect(collector, {
    method: event.requestContext.http.method,
    path: event.rawPath,
    headers: event.headers,
    body: Buffer.from(event.body ?? '', event.isBase64Encoded ? 'base64' : 'utf8'),
  });
}

async function connect(): Promise<Collector> {
  const { senders = {} } = (await deployedConfig()).collector ?? {};
  const log = new Logger({ serviceName: 'collector' });
  const warn: Collector['warn'] = (message, details) => log.warn(message, details);
  return {
    senders: new Senders(senders, { readSecret: (id) => readSecret(id, { fresh: true }), now: () => Date.now(), warn }),
    store: bodyStore(resourceFromEnvironment('LOGFERRY_STORE_BUCKET')),
    queue: sqsQueue(resourceFromEnvironment('LOGFERRY_QUEUE_URL')),
    warn,
  };
}
