import { PublishCommand } from '@aws-sdk/client-sns';
import type { TopicMessage } from '../alerts/channels/send.ts';
import { snsClientFor } from './topic-outlet.ts';

export async function publishAlert(topicArn: string, { subject, text, attributes }: TopicMessage): Promise<void> {
  const MessageAttributes = Object.fromEntries(
    Object.entries(attributes).map(([name, StringValue]) => [name, { DataType: 'String', StringValue }]),
  );
  await snsClientFor(topicArn).send(
    new PublishCommand({ TopicArn: topicArn, Subject: subject, Message: text, MessageAttributes }),
  );
}
