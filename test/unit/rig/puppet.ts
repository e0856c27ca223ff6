import { setTimeout as sleep } from 'node:timers/promises';
import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';

/** A function that does as its messages say. */
export async function handler({ Records }) {
  const batchItemFailures = [];
  for (const { body, messageId } of Records) {
    if (body === 'fail') batchItemFailures.push({ itemIdentifier: messageId });
    if (body === 'misreport') batchItemFailures.push({ itemIdentifier: 'unknown' });
    if (body === 'hang') await sleep(3_600_000);
    if (body === 'loop') {
      const again = new SendMessageCommand({ QueueUrl: process.env.QUEUE_URL, MessageBody: body });
      await new SQSClient().send(again).catch(() => {});
    }
  }
  return { batchItemFailures };
}
