/** What is kept of input that can never succeed as it is. A stored format: later releases must read version 1. */
import { createHash } from 'node:crypto';
import type { Refusal } from '../bulk/batch.ts';
import type { UnreadableCause } from '../bytes/unreadable.ts';
import { STORE_PREFIX } from '../config/store-layout.ts';

export const PARKED_RECORD_VERSION = 1;

export type ParkedCause = UnreadableCause | 'refused';

export interface ParkedRecord {
  readonly logferry: typeof PARKED_RECORD_VERSION;
  readonly cause: ParkedCause;
  readonly reason: string;
  readonly parkedAt: string;
  /** `s3://bucket/key`, a log group, or `queue`. */
  readonly source: string;
  /** Where reading stopped, or where the first refused document starts. */
  readonly position?: number | undefined;
  /** A queue message that ships it again. It holds a CloudWatch payload itself, never a pointer to one. */
  readonly body: string;
  readonly documents?: readonly Refusal[] | undefined;
}

export type Parking = Omit<ParkedRecord, 'logferry' | 'parkedAt'>;

/** The key depends on what is parked and not on when, so that a redelivery parks nothing new. */
export function parkedEntry(parking: Parking): { key: string; record: ParkedRecord } {
  const identity = JSON.stringify([parking.body, parking.documents?.map(({ id }) => id)]);
  return {
    key: `${STORE_PREFIX.parked}${parking.cause}/${createHash('sha256').update(identity).digest('hex').slice(0, 32)}.json`,
    record: { logferry: PARKED_RECORD_VERSION, parkedAt: new Date().toISOString(), ...parking },
  };
}
