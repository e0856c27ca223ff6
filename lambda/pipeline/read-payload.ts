import { EventReader } from '../events/reader.ts';
import { eventRecord, isProbe, payloadSource } from '../records/cloudwatch-payload.ts';
import { EventWriter } from './event-writer.ts';
import type { PayloadInput } from './job.ts';
import type { Reading } from './stages.ts';

const EVENTS_BETWEEN_FLUSHES = 500;

/** A payload is small, so it is read whole or not at all. */
export async function readPayload(reading: Reading, { payload, route }: PayloadInput): Promise<void> {
  if (isProbe(payload)) return;
  const source = payloadSource(payload, route);
  const writer = new EventWriter(reading, source);
  const events = new EventReader({ source, settings: writer.rules.parse }, writer.accept);
  const { logEvents } = payload;
  for (let index = 0; index < logEvents.length; index++) {
    events.push(eventRecord(logEvents[index] as (typeof logEvents)[number], index));
    // The first event finds the route, after which the others need not be held.
    if (index % EVENTS_BETWEEN_FLUSHES === 1) await writer.flush();
  }
  events.end();
  await writer.flush();
}
