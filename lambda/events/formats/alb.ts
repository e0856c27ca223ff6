import { TLS_CLIENT_SERVER_NAME } from '../ecs-fields.ts';
import { defineField } from '../field.ts';
import type { Format } from '../format.ts';
import { Layout } from '../mapping/columns.ts';
import { describeRequest } from '../mapping/http.ts';
import { ELB_PATH, REQUEST_COLUMNS } from '../mapping/load-balancer.ts';
import { list, TRACE } from '../mapping/values.ts';

const LAYOUT = new Layout(
  ELB_PATH,
  {
    type: 'keyword',
    ...REQUEST_COLUMNS,
    target_group_arn: 'keyword',
    trace_header: TRACE,
    domain_name: TLS_CLIENT_SERVER_NAME,
    chosen_cert_arn: 'keyword',
    matched_rule_priority: 'long',
    request_creation_time: 'date',
    actions_executed: list(defineField('aws.elb.actions_executed', 'keyword'), ','),
    redirect_url: 'keyword',
    error_reason: 'keyword',
    target_list: list(defineField('aws.elb.target_list', 'keyword'), ' '),
    target_status_code_list: list(defineField('aws.elb.target_status_code_list', 'keyword'), ' '),
    classification: 'keyword',
    classification_reason: 'keyword',
    conn_trace_id: 'keyword',
    transformed_host: 'keyword',
    transformed_uri: 'keyword',
    request_transform_status: 'keyword',
    ip_address: 'ip',
  },
  { least: 17 },
);

export const alb: Format = {
  name: 'alb',
  line: {
    gate: /^(?:https?|h[23]|grpcs?|wss?|-) \d{4}-\d\d-\d\dT\S+ \S+ \S+:\d+ /,
    parse(text, context) {
      const event = LAYOUT.parse(text, context);
      return event && describeRequest(event, 'request');
    },
  },
};
