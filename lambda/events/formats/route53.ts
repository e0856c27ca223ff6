import { TIMESTAMP } from '../core-fields.ts';
import * as ecs from '../ecs-fields.ts';
import type { Format } from '../format.ts';
import { Layout } from '../mapping/columns.ts';
import { describeQuery, SOURCE } from '../mapping/network.ts';
import { lowerCase } from '../mapping/values.ts';

const LAYOUT = new Layout('aws.route53', {
  version: 'keyword',
  time: TIMESTAMP,
  hosted_zone_id: 'keyword',
  query_name: ecs.DNS_QUESTION_NAME,
  query_type: ecs.DNS_QUESTION_TYPE,
  response_code: ecs.DNS_RESPONSE_CODE,
  protocol: lowerCase(ecs.NETWORK_TRANSPORT),
  edge_location: 'keyword',
  resolver_ip: SOURCE,
  edns_client_subnet: 'keyword',
});

/** Queries to a public hosted zone. */
export const route53: Format = {
  name: 'route53',
  line: {
    gate: /^\d\.\d \d{4}-\d\d-\d\dT\S+ Z\w+ /,
    parse(text, context) {
      const event = LAYOUT.parse(text, context);
      return event && describeQuery(event);
    },
  },
};
