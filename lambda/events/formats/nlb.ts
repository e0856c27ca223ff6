import { TIMESTAMP } from '../core-fields.ts';
import * as ecs from '../ecs-fields.ts';
import { defineField } from '../field.ts';
import type { Format } from '../format.ts';
import { Layout } from '../mapping/columns.ts';
import { ELB_NAME, ELB_PATH } from '../mapping/load-balancer.ts';
import { DESTINATION_AND_PORT, describeConnection, SOURCE_AND_PORT, TLS } from '../mapping/network.ts';
import { duration, list, utcTime } from '../mapping/values.ts';

const LAYOUT = new Layout(
  ELB_PATH,
  {
    type: 'keyword',
    version: 'keyword',
    time: utcTime(TIMESTAMP),
    elb: ELB_NAME,
    listener: 'keyword',
    client: SOURCE_AND_PORT,
    destination: DESTINATION_AND_PORT,
    connection_time: duration('ms'),
    tls_handshake_time_ms: 'long',
    received_bytes: defineField('source.bytes', 'long'),
    sent_bytes: defineField('destination.bytes', 'long'),
    incoming_tls_alert: 'keyword',
    chosen_cert_arn: 'keyword',
    chosen_cert_serial: 'keyword',
    tls_cipher: ecs.TLS_CIPHER,
    tls_protocol_version: TLS,
    tls_keyexchange: 'keyword',
    domain_name: ecs.TLS_CLIENT_SERVER_NAME,
    alpn_fe_protocol: 'keyword',
    alpn_be_protocol: 'keyword',
    alpn_client_preference_list: list(defineField('aws.elb.alpn_client_preference_list', 'keyword'), '","'),
    tls_connection_creation_time: utcTime(ecs.EVENT_START),
  },
  { least: 18 },
);

export const nlb: Format = {
  name: 'nlb',
  line: {
    gate: /^tls \d\.\d \d{4}-\d\d-\d\dT/,
    parse(text, context) {
      const event = LAYOUT.parse(text, context);
      return event && describeConnection(event, 'tls');
    },
  },
};
