import { setTimeout as sleep } from 'node:timers/promises';
import {
  GetBucketNotificationConfigurationCommand,
  type NotificationConfiguration,
  PutBucketNotificationConfigurationCommand,
  S3Client,
} from '@aws-sdk/client-s3';
import type { Notifications } from '../setup/bucket-notifications.ts';

/** What S3 answers while a new policy has not reached it yet, or another change to the bucket is under way. */
const PASSING_ERRORS: readonly string[] = ['AccessDenied', 'InvalidArgument', 'OperationAborted'];
const OF_ANOTHER_REGION: readonly string[] = ['PermanentRedirect', 'IllegalLocationConstraintException'];
const MOST_TRIES = 6;

/** S3 can only replace the whole configuration, so each try reads it afresh. An edit gives undefined to leave it. */
export async function editNotifications(
  Bucket: string,
  edit: (present: Notifications) => Notifications | undefined,
): Promise<void> {
  // It follows no redirect: the events of a bucket in another region would never reach this stack.
  const client = new S3Client();
  for (let tries = 1; ; tries++) {
    try {
      const present = await client.send(new GetBucketNotificationConfigurationCommand({ Bucket }));
      const edited = edit(present) as NotificationConfiguration | undefined;
      if (!edited) return;
      const isRemoval = countRules(edited) < countRules(present);
      await client.send(
        new PutBucketNotificationConfigurationCommand({
          Bucket,
          NotificationConfiguration: edited,
          // Someone else's broken target must not keep the stack from being destroyed.
          SkipDestinationValidation: isRemoval || undefined,
        }),
      );
      return;
    } catch (error) {
      const { name } = error as Error;
      if (OF_ANOTHER_REGION.includes(name)) {
        throw new Error(`the bucket ${Bucket} is in another region: give its region, and list that under sources`);
      }
      if (tries === MOST_TRIES || !PASSING_ERRORS.includes(name)) throw error;
      await sleep(1000 * 2 ** (tries - 1));
    }
  }
}

function countRules({ QueueConfigurations = [], TopicConfigurations = [] }: NotificationConfiguration): number {
  return QueueConfigurations.length + TopicConfigurations.length;
}
