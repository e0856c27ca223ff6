/** The places where one stack sets things aside, and the ways back into the pipeline. */
import type { Store } from '../backfill/ports.ts';
import type { Delivery, Queue } from '../consumer/ports.ts';
import type { Outlet } from '../forwarder/publish.ts';
import type { QueueCause } from './failure.ts';

/** How long a message that has been looked at stays hidden, unless it is handed back. */
export const HOLD_SECONDS = 600;

export interface Letter extends Delivery {
  readonly sentAt: number;
  /** What SNS or EventBridge said of its failed delivery. */
  readonly error: string | undefined;
}

export interface DeadLetterQueue extends Pick<Queue, 'delete' | 'handBack'> {
  readonly cause: QueueCause;
  /** Empty only if no message is visible. */
  receive(): Promise<Letter[]>;
  /** Of the messages that are visible and of those that are held. SQS's counts lag by up to a minute. */
  count(): Promise<{ visible: number; held: number }>;
}

export interface Places {
  readonly store: Pick<Store, 'list' | 'read' | 'remove'>;
  readonly deadLetterQueues: readonly DeadLetterQueue[];
  /** Leads to the stack's queue, not to its topic, whose other subscribers have had these payloads already. */
  readonly outlet: Outlet;
  /** Resolves once the forwarder has published the event. */
  forward(event: object): Promise<void>;
}
