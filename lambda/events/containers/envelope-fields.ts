import { TIMESTAMP } from '../core-fields.ts';
import * as ecs from '../ecs-fields.ts';
import type { LogEvent } from '../event.ts';
import { defineField } from '../field.ts';
import type { ParseContext } from '../format.ts';
import { Mapping, putIfPresent } from '../mapping/mapping.ts';
import { adoptMembers, Members } from '../mapping/members.ts';
import { keep } from '../mapping/table.ts';
import { CONTAINER_TARGETS } from './container-targets.ts';
import type { Envelope } from './envelope.ts';

const IO_STREAM = defineField('log.iostream', 'keyword');
const TIME = new Mapping(TIMESTAMP);
const METADATA = new Members('app', {
  ...CONTAINER_TARGETS,
  container_id: ecs.CONTAINER_ID,
  container_name: ecs.CONTAINER_NAME,
});

/** Adds what the envelope says. The time in the line itself comes first. */
export function addEnvelopeFields(event: LogEvent, { time, stream, metadata }: Envelope, context: ParseContext): void {
  if (time !== undefined && event.get(TIMESTAMP) === undefined && !TIME.store(event, time, context)) {
    keep(event, 'app', 'time', time);
  }
  putIfPresent(event, IO_STREAM, stream);
  if (!metadata) return;
  // Fluent Bit's parsed copy of a line that has just been parsed.
  if (event.data) metadata.take('log_processed');
  METADATA.move(event, metadata, context);
  adoptMembers(event, metadata);
}
