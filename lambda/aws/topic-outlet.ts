import { PublishCommand, SNSClient } from '@aws-sdk/client-sns';
import type { Outlet } from '../forwarder/publish.ts';

/** The topic may be in another account and region than the caller and its store. */
export function topicOutlet(topicArn: string, storeBucket: string): Outlet {
  const sns = snsClientFor(topicArn);
  return {
    storeBucket,
    async publish(body, tenant) {
      await sns.send(new PublishCommand({ TopicArn: topicArn, Message: body, MessageGroupId: tenant }));
    },
    async store(key, bytes) {
      const { writeObject } = await import('./json-object.ts');
      await writeObject(storeBucket, key, bytes, 'application/gzip');
    },
  };
}

export function snsClientFor(topicArn: string): SNSClient {
  return new SNSClient({
    region: topicArn.split(':')[3],
    maxAttempts: 5,
    requestHandler: { connectionTimeout: 3000, requestTimeout: 10_000, throwOnRequestTimeout: true },
  });
}
