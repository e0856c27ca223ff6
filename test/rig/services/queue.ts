import type { Clock } from '../clock.ts';
import { AwsError } from '../gateway/protocols.ts';
import { type MessageAttributeValue, type SqsMessage, type SqsQueue, SqsStore } from './fauxqs.ts';

const FORBIDDEN_CHARACTER = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;
const GROUP_ID = /^[\x21-\x7e]{1,128}$/;

export interface Message {
  readonly body: string;
  readonly attributes?: Record<string, MessageAttributeValue> | undefined;
  readonly groupId?: string | undefined;
  readonly delaySeconds?: number | undefined;
  readonly hops?: number | undefined;
}

export type StoredMessage = SqsMessage & { hops?: number | undefined };

export interface Receipt {
  readonly handle: string;
  readonly message: StoredMessage;
}

export function sizeOf({ body, attributes = {} }: Message): number {
  const parts = Object.entries(attributes).flatMap(([name, value]) => [name, ...Object.values(value)]);
  return Buffer.byteLength(body) + Buffer.byteLength(parts.join(''));
}

export function checkMessage(message: Message, largest: number): void {
  if (sizeOf(message) > largest)
    throw new AwsError('InvalidParameter', `Message must be shorter than ${largest} bytes`);
  if (FORBIDDEN_CHARACTER.test(message.body)) throw new AwsError('InvalidMessageContents', 'Invalid characters');
  if (!GROUP_ID.test(message.groupId ?? 'none')) throw new AwsError('InvalidParameter', 'Invalid MessageGroupId');
}

/** A fauxqs queue, with what that lacks: the rig's clock, retention, group ids, lineage and duplicates. */
export class Queue {
  readonly stored: SqsQueue;
  /** How many times the next message arrives. SQS and all that feed it deliver at least once. */
  copies: () => number = () => 1;
  /** Messages that have arrived, copies included. */
  arrived = 0;
  readonly #store: SqsStore;

  constructor(stored: SqsQueue, store: SqsStore, clock: Clock) {
    this.stored = stored;
    this.#store = store;
    clock.onSkip((ms) => this.#age(ms));
  }

  get arn(): string {
    return this.stored.arn;
  }

  get deadLetterArn(): string | undefined {
    return this.stored.getRedrivePolicy()?.deadLetterTargetArn;
  }

  /** Every message, visible or not. */
  get messages(): StoredMessage[] {
    const { ready, delayed, inflight } = this.stored.inspectMessages();
    return [...ready, ...delayed, ...inflight.map(({ message }) => message)];
  }

  /** Until the next message can be received. Infinite if there is none. */
  get waitMs(): number {
    const { ready, delayed, inflight } = this.stored.inspectMessages();
    if (ready.length > 0) return 0;
    const times = [
      ...delayed.map((message) => message.delayUntil ?? 0),
      ...inflight.map((held) => held.visibilityDeadline),
    ];
    return Math.max(0, times.reduce((a, b) => Math.min(a, b), Infinity) - Date.now());
  }

  send(message: Message): SqsMessage {
    const { body, attributes, groupId, hops, delaySeconds = Number(this.stored.attributes.DelaySeconds) } = message;
    checkMessage(message, Number(this.stored.attributes.MaximumMessageSize));
    if (delaySeconds > 900) throw new AwsError('InvalidParameterValue', 'DelaySeconds must be at most 900');
    const enqueue = (): SqsMessage => {
      const stored: StoredMessage = { ...SqsStore.createMessage(body, attributes, delaySeconds, groupId), hops };
      this.stored.enqueue(stored);
      this.arrived++;
      return stored;
    };
    for (let copy = this.copies(); copy > 1; copy--) enqueue();
    return enqueue();
  }

  /** A random visible message. One that has been received too often goes to the dead-letter queue instead. */
  receive(): Receipt | undefined {
    const [received] = this.stored.dequeue(1, undefined, (arn) => this.#store.getQueueByArn(arn));
    const held = received && this.stored.inflightMessages.get(received.ReceiptHandle);
    return held && { handle: held.receiptHandle, message: held.message };
  }

  /** fauxqs reads the real clock, so skipping forward means moving its times back. */
  #age(ms: number): void {
    for (const held of this.stored.inflightMessages.values()) held.visibilityDeadline -= ms;
    for (const message of this.messages) {
      message.sentTimestamp -= ms;
      if (message.delayUntil) message.delayUntil -= ms;
      if (message.approximateFirstReceiveTimestamp) message.approximateFirstReceiveTimestamp -= ms;
    }
    this.stored.processTimers();
    const oldest = Date.now() - Number(this.stored.attributes.MessageRetentionPeriod) * 1000;
    this.stored.messages = this.stored.messages.filter(({ sentTimestamp }) => sentTimestamp >= oldest);
  }
}
