/** What the consumer needs of AWS. */
import type { StoredBytes } from '../bytes/chunks.ts';
import type { ObjectMessage, QueueMessage } from '../envelope/queue-message.ts';

/** One receipt of a message. */
export interface Delivery {
  readonly messageId: string;
  readonly receiptHandle: string;
  readonly body: string;
  readonly receiveCount: number;
}

export interface Queue {
  /** Rejects unless every message is queued. */
  send(messages: readonly QueueMessage[], delaySeconds?: number): Promise<void>;
  delete(deliveries: readonly Delivery[]): Promise<void>;
  /** Makes messages come back after these times, rather than after the queue's visibility timeout. */
  handBack(returns: readonly { readonly delivery: Delivery; readonly afterSeconds: number }[]): Promise<void>;
}

export type ObjectAddress = Pick<ObjectMessage, 'bucket' | 'key' | 'region' | 'etag' | 'versionId'>;

/** One version of an object. Reading it fails rather than mix in another. It must be read from the start first. */
export interface OpenObject extends StoredBytes {
  readonly etag: string | undefined;
  readonly versionId: string | undefined;
  readonly lastModified: number;
}

export interface Objects {
  /** Throws an `UnreadableError` if the object is gone, replaced, archived or not covered by the config. */
  open(address: ObjectAddress): Promise<OpenObject>;
  /** Whether a notification is to be passed over, rather than parked, for being outside the config. */
  ignores(message: ObjectMessage): boolean;
  /** Writes to the pipeline's own bucket. */
  store(key: string, value: object): Promise<void>;
}
