import { TIMESTAMP } from '../core-fields.ts';
import { DESTINATION_PORT, SOURCE_PORT, TLS_CIPHER } from '../ecs-fields.ts';
import type { Format } from '../format.ts';
import { Layout } from '../mapping/columns.ts';
import { ELB_NAME, ELB_PATH } from '../mapping/load-balancer.ts';
import { describeConnection, SOURCE, TLS } from '../mapping/network.ts';

const LAYOUT = new Layout(
  ELB_PATH,
  {
    time: TIMESTAMP,
    client_ip: SOURCE,
    client_port: SOURCE_PORT,
    listener_port: DESTINATION_PORT,
    tls_protocol: TLS,
    tls_cipher: TLS_CIPHER,
    tls_handshake_latency: 'double',
    leaf_client_cert_subject: 'keyword',
    leaf_client_cert_validity: 'keyword',
    leaf_client_cert_serial_number: 'keyword',
    tls_verify_status: 'keyword',
    conn_trace_id: 'keyword',
    tls_keyexchange: 'keyword',
    elb: ELB_NAME,
    ip_address: 'ip',
  },
  { least: 11 },
);

export const albConnection: Format = {
  name: 'alb-connection',
  line: {
    gate: /^\d{4}-\d\d-\d\dT\S{9,16} [\da-f.:]{3,45} \d+ \d+ (?:TLS\S+|-) \S+ [-\d.]+ ["-]/,
    parse(text, context) {
      const event = LAYOUT.parse(text, context);
      return event && describeConnection(event, 'connection');
    },
  },
};
