import { gunzipAtOnce } from '../bytes/gzip.ts';
import { UnreadableError } from '../bytes/unreadable.ts';
import { YEAR_10000_MS } from '../json/calendar.ts';
import { encodeText } from '../json/slab.ts';
import { type LogRecord, wholeRecord } from './record.ts';
import type { Source } from './source.ts';

/** CloudWatch delivers about 1 MB of events at a time, which JSON escapes can make several times longer. */
export const MAX_PAYLOAD_BYTES = 16 * 2 ** 20;

/** As milliseconds this is 1973, so a smaller time was written in seconds. */
const SMALLEST_MILLISECONDS = 1e11;
const NOT_JSON = 'the payload is not gzipped JSON';

export interface CloudWatchEvent {
  readonly id?: string;
  readonly timestamp: number;
  readonly message: string;
}

export interface PayloadHeader {
  readonly messageType?: string;
  readonly owner?: string;
  readonly logGroup: string;
  readonly logStream: string;
}

/** What a subscription filter delivers: events of one log stream. */
export interface CloudWatchPayload extends PayloadHeader {
  readonly logEvents: readonly CloudWatchEvent[];
}

/** Each record is made only when its turn comes, so that it is gone before the next collection. */
export interface PayloadEvents {
  readonly count: number;
  recordAt(index: number): LogRecord;
}

/** A payload that is ready to be read. */
export interface OpenPayload extends PayloadHeader {
  readonly events: PayloadEvents;
}

/** The payload's JSON. */
export function gunzipPayload(gzipped: Buffer): Buffer {
  let json: Buffer | undefined;
  try {
    json = gunzipAtOnce(gzipped, MAX_PAYLOAD_BYTES).inflated;
  } catch {
    throw new UnreadableError('corrupt', NOT_JSON);
  }
  if (json) return json;
  throw new UnreadableError('too_large', `the payload inflates to more than ${MAX_PAYLOAD_BYTES / 2 ** 20} MiB`);
}

export function parsePayload(json: Buffer): CloudWatchPayload {
  let payload: unknown;
  try {
    payload = JSON.parse(json.toString());
  } catch {
    throw new UnreadableError('corrupt', NOT_JSON);
  }
  if (!isPayload(payload)) throw new UnreadableError('corrupt', 'the payload is not one that CloudWatch Logs sends');
  return payload;
}

// Checked by hand: a schema would copy every event, on the hottest path that there is.
export function isPayload(value: unknown): value is CloudWatchPayload {
  const { owner = '', logGroup, logStream, logEvents } = (value ?? {}) as Record<string, unknown>;
  return (
    typeof owner === 'string' &&
    typeof logGroup === 'string' &&
    typeof logStream === 'string' &&
    Array.isArray(logEvents) &&
    logEvents.every(
      (event) =>
        typeof event?.message === 'string' &&
        typeof event.timestamp === 'number' &&
        event.timestamp >= 0 &&
        event.timestamp < YEAR_10000_MS,
    )
  );
}

/** CloudWatch sends these to check that a destination is reachable. */
export function isProbe(payload: PayloadHeader): boolean {
  return payload.messageType === 'CONTROL_MESSAGE';
}

/** `route` is what is known of how the payload arrived. It stays out of the identity, as routes differ in it. */
export function payloadSource(payload: PayloadHeader, route: Partial<Source>): Source {
  const { owner, logStream } = payload;
  const logGroup = route.logGroup ?? payload.logGroup;
  const identity = JSON.stringify(['cloudwatch', owner, logGroup, logStream]);
  const { region, bucket, key, file, labels } = route;
  return { identity, account: owner, region, logGroup, logStream, bucket, key, file, labels };
}

export function openParsed({ messageType, owner, logGroup, logStream, logEvents }: CloudWatchPayload): OpenPayload {
  const recordAt = (index: number): LogRecord => eventRecord(logEvents[index] as CloudWatchEvent, index);
  return { messageType, owner, logGroup, logStream, events: { count: logEvents.length, recordAt } };
}

function eventRecord({ id, timestamp, message }: CloudWatchEvent, index: number): LogRecord {
  let end = message.length;
  if (message.charCodeAt(end - 1) === 0x0a) end--;
  if (message.charCodeAt(end - 1) === 0x0d) end--;
  // Only a payload written by hand lacks ids.
  const eventId = id ? String(id) : `${index} ${message}`;
  return wholeRecord(message.slice(0, end), index, sourceTimeOf(timestamp), encodeText(eventId));
}

export function sourceTimeOf(timestamp: number): number {
  return Math.floor(timestamp < SMALLEST_MILLISECONDS ? timestamp * 1000 : timestamp);
}
