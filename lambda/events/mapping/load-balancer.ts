/** What the logs of Application and Classic Load Balancers share. */
import { TIMESTAMP } from '../core-fields.ts';
import * as ecs from '../ecs-fields.ts';
import type { LogEvent } from '../event.ts';
import { defineField, type Field } from '../field.ts';
import { REQUEST_LINE, STATUS } from './http.ts';
import { Mapping } from './mapping.ts';
import { DESTINATION_AND_PORT, SOURCE_AND_PORT, TLS } from './network.ts';
import type { Targets } from './table.ts';
import { NANOSECONDS } from './values.ts';

export const ELB_PATH = 'aws.elb';
export const ELB_NAME: Field = defineField('aws.elb.name', 'keyword');

const REQUEST_SECONDS = defineField('aws.elb.request_processing_time', 'double');
const TARGET_SECONDS = defineField('aws.elb.target_processing_time', 'double');
const RESPONSE_SECONDS = defineField('aws.elb.response_processing_time', 'double');
const RESPONSE_TIME = new Mapping(RESPONSE_SECONDS);

export const REQUEST_COLUMNS: Targets = {
  time: TIMESTAMP,
  elb: ELB_NAME,
  client: SOURCE_AND_PORT,
  target: DESTINATION_AND_PORT,
  request_processing_time: REQUEST_SECONDS,
  target_processing_time: TARGET_SECONDS,
  response_processing_time: Mapping.ofBytes(RESPONSE_SECONDS, (event, value, context) => {
    const stored = RESPONSE_TIME.storeNode(event, value, context);
    putTotalTime(event);
    return stored;
  }),
  elb_status_code: STATUS,
  target_status_code: 'long',
  received_bytes: ecs.HTTP_REQUEST_BYTES,
  sent_bytes: ecs.HTTP_RESPONSE_BYTES,
  request: REQUEST_LINE,
  user_agent: ecs.USER_AGENT_ORIGINAL,
  ssl_cipher: ecs.TLS_CIPHER,
  ssl_protocol: TLS,
};

/** A request that lacks one of the three times was not completed, and a partial sum would make it look fast. */
function putTotalTime(event: LogEvent): void {
  const seconds =
    (event.get(REQUEST_SECONDS) as number) +
    (event.get(TARGET_SECONDS) as number) +
    (event.get(RESPONSE_SECONDS) as number);
  const nanoseconds = Math.round(seconds * NANOSECONDS.s);
  if (Number.isSafeInteger(nanoseconds)) event.put(ecs.EVENT_DURATION, nanoseconds);
}
