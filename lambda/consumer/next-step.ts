import type { Cursor, QueueMessage } from '../envelope/queue-message.ts';
import type { Delivery } from './ports.ts';

const FIRST_RETURN_SECONDS = 10;
/** With the queue's 100 receives, this rides out more than 36 hours. */
const LONGEST_RETURN_SECONDS = 30 * 60;
/** A message that only ever lacked time is queued anew from here on, so that it never reaches the dead-letter queue. */
const MOST_RECEIVES_FOR_LACK_OF_TIME = 10;

/** A part of a message that is not finished. */
export interface Leftover {
  readonly message: QueueMessage;
  /** How far it got in this run, if it certainly got anywhere. */
  readonly safeUpTo: Cursor | undefined;
  readonly failed: boolean;
}

export type NextStep =
  | { readonly action: 'delete' }
  /** Queue these, then delete. */
  | { readonly action: 'replace'; readonly messages: readonly QueueMessage[]; readonly delaySeconds: number }
  | { readonly action: 'hand back'; readonly afterSeconds: number };

/** What to do with a message of `partCount` parts. It is replaced only after progress, so it cannot circle for ever. */
export function nextStep(delivery: Delivery, partCount: number, leftovers: readonly Leftover[]): NextStep {
  if (leftovers.length === 0) return { action: 'delete' };
  const failed = leftovers.some((leftover) => leftover.failed);
  const progressed = leftovers.length < partCount || leftovers.some(({ safeUpTo }) => safeUpTo);
  if (progressed || (!failed && delivery.receiveCount >= MOST_RECEIVES_FOR_LACK_OF_TIME)) {
    const messages = leftovers.map(({ message, safeUpTo }) =>
      message.type === 'object' && safeUpTo ? { ...message, from: safeUpTo } : message,
    );
    return { action: 'replace', messages, delaySeconds: failed ? FIRST_RETURN_SECONDS : 0 };
  }
  return { action: 'hand back', afterSeconds: failed ? backOffSeconds(delivery) : 0 };
}

/** Lambda does not slow down for failed messages, so each stays away twice as long as the time before. */
export function backOffSeconds({ receiveCount }: Delivery): number {
  const longest = Math.min(LONGEST_RETURN_SECONDS, FIRST_RETURN_SECONDS * 2 ** (receiveCount - 1));
  return Math.round(longest * (0.75 + Math.random() / 4));
}
