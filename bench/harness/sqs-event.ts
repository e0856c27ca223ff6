import { randomUUID } from 'node:crypto';
import type { SQSEvent, SQSRecord } from 'aws-lambda';
import { ACCOUNT, REGION } from '../workloads/traffic.ts';

const LARGEST_EVENT_BYTES = 6_000_000;

/** Takes one batch off the front of the queue, as Lambda's poller would. */
export function takeBatch(queue: string[], batchSize: number): SQSEvent {
  const Records: SQSRecord[] = [];
  let bytes = 0;
  for (const body of queue.slice(0, batchSize)) {
    bytes += body.length;
    if (bytes > LARGEST_EVENT_BYTES) break;
    Records.push(record(body));
  }
  queue.splice(0, Records.length);
  return { Records };
}

function record(body: string): SQSRecord {
  const now = String(Date.now());
  return {
    messageId: randomUUID(),
    receiptHandle: randomUUID(),
    body,
    attributes: {
      ApproximateReceiveCount: '1',
      SentTimestamp: now,
      SenderId: ACCOUNT,
      ApproximateFirstReceiveTimestamp: now,
    },
    messageAttributes: {},
    md5OfBody: '',
    eventSource: 'aws:sqs',
    eventSourceARN: `arn:aws:sqs:${REGION}:${ACCOUNT}:bench`,
    awsRegion: REGION,
  };
}
