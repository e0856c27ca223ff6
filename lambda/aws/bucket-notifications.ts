import { setTimeout as sleep } from 'node:timers/promises';
import {
  GetBucketNotificationConfigurationCommand,
  type NotificationConfiguration,
  PutBucketNotificationConfigurationCommand,
} from '@aws-sdk/client-s3';
import type { Notifications } from '../setup/bucket-notifications.ts';
import { s3Client } from './s3-client.ts';

/** What S3 answers while a new policy has not reached it yet, or another change to the bucket is under way. */
const PASSING_ERRORS: readonly string[] = ['AccessDenied', 'InvalidArgument', 'OperationAborted'];
const MOST_TRIES = 6;

/** S3 can only replace the whole configuration, so each try reads it afresh. */
export async function editNotifications(
  Bucket: string,
  edit: (present: Notifications) => Notifications,
): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      const present = await s3Client().send(new GetBucketNotificationConfigurationCommand({ Bucket }));
      const edited = edit(present) as NotificationConfiguration;
      const isRemoval = countRules(edited) < countRules(present);
      await s3Client().send(
        new PutBucketNotificationConfigurationCommand({
          Bucket,
          NotificationConfiguration: edited,
          // Someone else's broken target must not keep the stack from being destroyed.
          SkipDestinationValidation: isRemoval || undefined,
        }),
      );
      return;
    } catch (error) {
      if (tries === MOST_TRIES || !PASSING_ERRORS.includes((error as Error).name)) throw error;
      await sleep(1000 * 2 ** (tries - 1));
    }
  }
}

function countRules({ QueueConfigurations = [], TopicConfigurations = [] }: NotificationConfiguration): number {
  return QueueConfigurations.length + TopicConfigurations.length;
}
