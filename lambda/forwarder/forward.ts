import { messageGroupOf } from '../envelope/queue-message.ts';
import type { Tags } from '../subscriber/selection.ts';
import { readPayloadHeader } from './payload-header.ts';
import { type Outlet, publishPayload } from './publish.ts';

export interface Forwarder {
  readonly outlet: Outlet;
  readonly region: string;
  admits(logGroup: string): boolean;
  labelsOf?(logGroup: string): Promise<Tags>;
}

export interface Notification {
  readonly messageId: string;
  readonly body: string;
  readonly eventSourceARN: string;
}

/** Passes on one delivery from CloudWatch Logs. If it throws, Lambda retries and then keeps the event in S3. */
export async function forwardPayload(forwarder: Forwarder, data: string): Promise<void> {
  const { messageType, owner, logGroup } = readPayloadHeader(data);
  if (messageType === 'CONTROL_MESSAGE' || !forwarder.admits(logGroup)) return;
  const labels = await forwarder.labelsOf?.(logGroup);
  await publishPayload(forwarder.outlet, { data, owner, logGroup, labels, region: forwarder.region });
}

/** Passes on a source stack's bucket notifications, and returns the ids of those that failed with their errors. */
export async function relayNotifications(
  outlet: Outlet,
  notifications: readonly Notification[],
): Promise<{ messageId: string; error: Error }[]> {
  const failures = notifications.map(({ messageId, body, eventSourceARN }) =>
    outlet.publish(body, messageGroupOf(eventSourceARN)).then(
      () => [],
      (error: Error) => [{ messageId, error }],
    ),
  );
  return (await Promise.all(failures)).flat();
}
