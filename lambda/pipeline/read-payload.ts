import { specimens } from '../events/specimens.ts';
import { isProbe, payloadSource } from '../records/cloudwatch-payload.ts';
import { Conveyor } from './conveyor.ts';
import type { PayloadInput } from './job.ts';
import type { Reading } from './stages.ts';

const EVENTS_BETWEEN_FLUSHES = 500;

/** A payload is small, so it is read whole or not at all. Resolves to the length of its messages. */
export async function readPayload(reading: Reading, { payload, route }: PayloadInput): Promise<number> {
  if (isProbe(payload)) return 0;
  const conveyor = new Conveyor(reading, payloadSource(payload, route));
  const { events } = payload;
  specimens.payload = events;
  let length = 0;
  for (let index = 0; index < events.count; index++) {
    const record = events.recordAt(index);
    length += record.text.length;
    conveyor.push(record);
    // The first event finds the route, after which the others need not be held.
    if (index % EVENTS_BETWEEN_FLUSHES === 1) await conveyor.flush();
  }
  conveyor.end();
  await conveyor.flush();
  return length;
}
