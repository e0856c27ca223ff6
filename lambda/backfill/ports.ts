/** What the poller needs of AWS. */
import type { BucketConfig } from '../config/buckets.ts';
import type { Config } from '../config/schema.ts';
import type { Queue } from '../consumer/ports.ts';
import type { Outlet } from '../forwarder/publish.ts';
import type { Clock, LogsApi } from '../subscriber/logs-api.ts';

export interface ListedObject {
  readonly key: string;
  readonly size: number;
  readonly etag: string;
  readonly lastModified: number;
}

export interface ObjectPage {
  /** In the order of their keys. */
  readonly objects: readonly ListedObject[];
  readonly isLast: boolean;
}

/** JSON values in the stack's own bucket. */
export interface Store {
  list(prefix: string): AsyncIterable<ListedObject>;
  /** Undefined if there is none. */
  read(key: string): Promise<unknown>;
  write(key: string, value: object): Promise<void>;
  /** With an ETag, a value that has been written since stays. */
  remove(key: string, etag?: string): Promise<void>;
}

export interface StoredEvent {
  readonly id: string;
  readonly stream: string;
  readonly timestamp: number;
  readonly ingestedAt: number;
  readonly message: string;
}

export interface EventQuery {
  readonly logGroup: string;
  readonly filterPattern: string;
  /** Both ends are included. */
  readonly startTime: number;
  readonly endTime: number;
  readonly nextToken: string | undefined;
}

export interface EventPage {
  /** All streams together, in the order of time. A page may be empty though more follow. */
  readonly events: readonly StoredEvent[];
  readonly nextToken: string | undefined;
}

export interface Poller {
  readonly config: Pick<Config, 'logGroups' | 'buckets' | 'polling'>;
  readonly account: string;
  readonly region: string;
  /** The name of this stack's subscription filters. */
  readonly filterName: string;
  readonly clock: Clock;
  readonly store: Store;
  readonly outlet: Outlet;
  readonly queue: Pick<Queue, 'send'>;
  readonly logs: Pick<LogsApi, 'listGroups' | 'listFilters' | 'listTags'>;
  listEvents(query: EventQuery): Promise<EventPage>;
  listObjects(bucket: BucketConfig, prefix: string, after: string | undefined): Promise<ObjectPage>;
}
