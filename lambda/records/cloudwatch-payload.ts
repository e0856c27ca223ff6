import { gunzipSync } from 'node:zlib';
import { UnreadableError } from '../bytes/unreadable.ts';
import { type LogRecord, wholeRecord } from './record.ts';
import type { Source } from './source.ts';

/** CloudWatch delivers about 1 MB of events at a time, which JSON escapes can make several times longer. */
export const MAX_PAYLOAD_BYTES = 16 * 2 ** 20;

/** Its quotes would be escaped inside a string, so it is only ever found between two events. */
const BETWEEN_EVENTS = Buffer.from('},{"id":"');
const PIECE_BYTES = 8 * 1024;
const YEAR_10000_MS = Date.UTC(10000, 0);
/** As milliseconds this is 1973, so a smaller time was written in seconds. */
const SMALLEST_MILLISECONDS = 1e11;

export interface CloudWatchEvent {
  readonly id?: string;
  readonly timestamp: number;
  readonly message: string;
}

/** What a subscription filter delivers: events of one log stream. */
export interface CloudWatchPayload {
  readonly messageType?: string;
  readonly owner?: string;
  readonly logGroup: string;
  readonly logStream: string;
  readonly logEvents: readonly CloudWatchEvent[];
}

export function inflatePayload(gzipped: Buffer): CloudWatchPayload {
  let payload: unknown;
  try {
    payload = parseInPieces(gunzipSync(gzipped, { maxOutputLength: MAX_PAYLOAD_BYTES }));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') {
      throw new UnreadableError('too_large', `the payload inflates to more than ${MAX_PAYLOAD_BYTES / 2 ** 20} MiB`);
    }
    throw new UnreadableError('corrupt', 'the payload is not gzipped JSON');
  }
  if (!isPayload(payload)) throw new UnreadableError('corrupt', 'the payload is not one that CloudWatch Logs sends');
  return payload;
}

/**
 * Takes the middle of the event list out and parses it a piece at a time. As one string, a payload would be a large
 * object to V8, which outlives its use, and one character outside ASCII would double the size of all of it.
 */
function parseInPieces(json: Buffer): unknown {
  const first = json.indexOf(BETWEEN_EVENTS) + 1;
  const last = json.lastIndexOf(BETWEEN_EVENTS) + 1;
  const payload = JSON.parse(json.toString('utf8', 0, first) + json.toString('utf8', last));
  if (first === last) return payload;
  const [firstEvent, lastEvent, ...others] = payload.logEvents;
  if (!lastEvent || others.length > 0) return JSON.parse(json.toString());
  const pieces = [[firstEvent]];
  for (let start = first; start < last; ) {
    const end = json.indexOf(BETWEEN_EVENTS, Math.min(start + PIECE_BYTES, last - 1)) + 1;
    pieces.push(JSON.parse(`[${json.toString('utf8', start + 1, end)}]`));
    start = end;
  }
  return { ...payload, logEvents: [...pieces.flat(), lastEvent] };
}

/** The payloads in a saved payload, or in the Lambda, Kinesis or Firehose event that carries them. */
export function findPayloads(json: string): CloudWatchPayload[] | undefined {
  try {
    const value = JSON.parse(json);
    if (isPayload(value)) return [value];
    const carriers: { data: string }[] = value.invocationId ? value.records : [value.awslogs ?? value.kinesis];
    return carriers.map(({ data }) => inflatePayload(Buffer.from(data, 'base64')));
  } catch {
    // Whatever else it is, it is indexed as an ordinary record.
    return undefined;
  }
}

// Checked by hand: a schema would copy every event, on the hottest path that there is.
function isPayload(value: unknown): value is CloudWatchPayload {
  const { owner = '', logGroup, logStream, logEvents } = (value ?? {}) as Record<string, unknown>;
  return (
    [owner, logGroup, logStream].every((name) => typeof name === 'string') &&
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
export function isProbe(payload: CloudWatchPayload): boolean {
  return payload.messageType === 'CONTROL_MESSAGE';
}

/** `route` is what is known of how the payload arrived. It stays out of the identity, as routes differ in it. */
export function payloadSource(payload: CloudWatchPayload, route: Partial<Source>): Source {
  const { owner, logStream } = payload;
  const logGroup = route.logGroup ?? payload.logGroup;
  return {
    ...route,
    identity: JSON.stringify(['cloudwatch', owner, logGroup, logStream]),
    account: owner,
    logGroup,
    logStream,
  };
}

export function eventRecord({ id, timestamp, message }: CloudWatchEvent, index: number): LogRecord {
  let end = message.length;
  if (message.charCodeAt(end - 1) === 0x0a) end--;
  if (message.charCodeAt(end - 1) === 0x0d) end--;
  const sourceTime = Math.floor(timestamp < SMALLEST_MILLISECONDS ? timestamp * 1000 : timestamp);
  // Only a payload written by hand lacks ids.
  const eventId = id ? String(id) : `${index} ${message}`;
  return wholeRecord(message.slice(0, end), index, sourceTime, eventId);
}
