import type { ParkedCause } from '../consumer/parked-record.ts';
import { globSelector } from '../rules/patterns/selector.ts';

export type QueueCause = 'dead_letter' | 'undelivered';
export type Cause = ParkedCause | QueueCause | 'forwarder_failed';

/** Each cause, and what to do about it before a replay. */
export const ADVICE: Readonly<Record<Cause, string>> = {
  refused: 'Lift the limit or add a rule that changes the documents, then replay.',
  corrupt: 'What was readable has been shipped. Upload a sound copy; a replay reads the same bytes again.',
  binary: 'It is not text. Leave such keys out with a prefix or suffix under buckets.',
  too_large: 'It is past a limit. Raise the limit if the reason names one and replay, or upload it in parts.',
  object_missing: 'It was deleted before it was read. Put it back, then replay or backfill.',
  object_replaced: 'The new version is shipped by itself. Bucket versioning keeps old ones readable.',
  object_archived: 'Restore the object, then replay.',
  not_configured: 'Add the bucket under buckets and deploy, then replay.',
  unknown_message: 'Something else sends to the queue, or a later release of logferry did.',
  dead_letter: "The function's own log says why it failed. Fix that, then replay.",
  undelivered: "Check the queue's policy and key, then replay.",
  forwarder_failed: 'Check that the topic admits this account, then replay.',
};

/** One thing that was set aside. Only `redo` holds log content. */
export interface Failure {
  /** A `Cause`, unless a later release wrote it. */
  readonly cause: string;
  readonly reason: string;
  /** `s3://bucket/key`, a log group, or `queue`. */
  readonly source: string;
  /** When it was set aside. For a message in a queue, when it was first sent. */
  readonly time: number;
  /** The address of its record, or the id of its message. */
  readonly keptAt: string;
  readonly position?: number | undefined;
  /** How many documents the cluster refused. */
  readonly documents?: number | undefined;
  /** A body for the queue or an event for the forwarder. Absent if the record cannot be understood. */
  readonly redo?: { readonly body: string } | { readonly event: object } | undefined;
}

export interface FailureFilter {
  readonly causes?: readonly string[] | undefined;
  /** Globs. */
  readonly sources?: readonly string[] | undefined;
  readonly since?: number | undefined;
  readonly until?: number | undefined;
}

export function compileFilter(filter: FailureFilter): (failure: Failure) => boolean {
  const { causes, sources = ['*'], since = 0, until = Number.POSITIVE_INFINITY } = filter;
  // A bucket, or a folder in one, stands for all that is in it.
  const globs = sources.flatMap((glob) => (glob.startsWith('s3://') ? [glob, `${glob.replace(/\/$/, '')}/*`] : glob));
  const selectors = globs.map((glob) => globSelector(glob));
  return ({ cause, source, time }) =>
    (causes?.includes(cause) ?? true) &&
    time >= since &&
    time < until &&
    selectors.some((selector) => selector.match(source) !== undefined);
}
