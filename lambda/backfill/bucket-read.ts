import type { BucketConfig } from '../config/buckets.ts';
import { MESSAGE_VERSION, type ObjectMessage } from '../envelope/queue-message.ts';
import type { ListedObject, Poller } from './ports.ts';
import type { Shift } from './shift.ts';

export interface BucketRead {
  readonly bucket: BucketConfig;
  /** The entry's own, or a longer one. */
  readonly prefix: string;
  /** The last key that has been dealt with. */
  readonly after: string | undefined;
  wants(object: ListedObject): boolean;
}

/** Queues objects until the shift is over. Returns the key to go on after, or undefined at the end of the listing. */
export async function readBucket(poller: Poller, read: BucketRead, shift: Shift): Promise<string | undefined> {
  const { bucket, prefix, wants } = read;
  let { after } = read;
  do {
    const { objects, isLast } = await poller.listObjects(bucket, prefix, after);
    const messages: ObjectMessage[] = [];
    for (const object of objects) {
      const { key, size } = object;
      after = key;
      if (size === 0 || !key.endsWith(bucket.suffix ?? '') || !wants(object)) continue;
      // With no ETag the consumer reads the version that it finds, where a listed one might be gone.
      messages.push({
        logferry: MESSAGE_VERSION,
        type: 'object',
        bucket: bucket.name,
        key,
        size,
        region: bucket.region,
      });
      shift.add(1, size);
      if (shift.isOver) break;
    }
    if (!shift.dryRun && messages.length > 0) await poller.queue.send(messages);
    if (isLast && (objects.length === 0 || after === objects.at(-1)?.key)) return undefined;
  } while (!shift.isOver);
  return after ?? '';
}
