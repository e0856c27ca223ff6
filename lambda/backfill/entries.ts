/**
 * The lines of a stack trace that arrive in one payload become one document, with the id of the first. Sent apart,
 * the later lines would become a document that live shipping does not have. So payloads are cut between entries.
 */
import { mayContinue } from '../events/joining/trace-joiner.ts';
import type { StoredEvent } from './ports.ts';

/** A line that comes later than this is taken to start an entry, whatever it looks like. */
export const LONGEST_PAUSE_MS = 5000;
/** Lines this close may be one entry by a user's multiline rule, which is not known here. */
const BURST_MS = 50;
const MOST_HELD_BYTES = 2 ** 20;
/** For an event's id, stream name and times, when it is stored. */
const EVENT_OVERHEAD_BYTES = 200;

type Events = readonly StoredEvent[];
type Joins = (before: StoredEvent, event: StoredEvent) => boolean;

const looksJoined: Joins = (before, event) =>
  event.timestamp - before.timestamp <= LONGEST_PAUSE_MS &&
  mayContinue(event.message.split('\n', 1)[0]?.trimEnd() ?? '');
const sameEntry: Joins = (before, event) => event.timestamp === before.timestamp || looksJoined(before, event);
const sameBurst: Joins = (before, event) =>
  event.timestamp - before.timestamp <= BURST_MS || looksJoined(before, event);

export function byStream(events: Events): StoredEvent[][] {
  return [...Map.groupBy(events, ({ stream }) => stream).values()];
}

/** The events at the end of each stream that a later page may continue, given that reading has come to `reached`. */
export function unfinished(streams: readonly Events[], reached: number): Set<StoredEvent> {
  const live = streams.filter((stream) => reached - (stream.at(-1)?.timestamp ?? 0) <= LONGEST_PAUSE_MS);
  for (const joins of [sameBurst, looksJoined]) {
    const held = live.flatMap((stream) => split(stream, joins).at(-1) ?? []);
    if (bytesOf(held) + held.length * EVENT_OVERHEAD_BYTES <= MOST_HELD_BYTES) return new Set(held);
  }
  return new Set();
}

/** The lines of one stream, in runs that no document reaches out of. */
export function entriesOf(stream: Events): StoredEvent[][] {
  return split(stream, sameEntry);
}

export function bytesOf(events: Events): number {
  return events.reduce((bytes, { message }) => bytes + Buffer.byteLength(message), 0);
}

function split(stream: Events, joins: Joins): StoredEvent[][] {
  const parts: StoredEvent[][] = [];
  for (const [index, event] of stream.entries()) {
    const before = stream[index - 1];
    if (before && joins(before, event)) parts.at(-1)?.push(event);
    else parts.push([event]);
  }
  return parts;
}
