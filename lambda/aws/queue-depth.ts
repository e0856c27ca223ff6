import { GetQueueAttributesCommand, SQSClient } from '@aws-sdk/client-sqs';

/** SQS's estimate. Held messages are those that a reader has, or has handed back for later. */
export async function queueDepth(
  url: string,
  sqs: SQSClient = new SQSClient({ useQueueUrlAsEndpoint: false }),
): Promise<{ visible: number; held: number }> {
  const { Attributes } = await sqs.send(
    new GetQueueAttributesCommand({
      QueueUrl: url,
      AttributeNames: ['ApproximateNumberOfMessages', 'ApproximateNumberOfMessagesNotVisible'],
    }),
  );
  return {
    visible: Number(Attributes?.ApproximateNumberOfMessages ?? 0),
    held: Number(Attributes?.ApproximateNumberOfMessagesNotVisible ?? 0),
  };
}
