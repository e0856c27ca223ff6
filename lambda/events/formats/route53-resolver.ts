import { TIMESTAMP } from '../core-fields.ts';
import * as ecs from '../ecs-fields.ts';
import { defineField, isIpAddress } from '../field.ts';
import type { Format } from '../format.ts';
import { Mapping } from '../mapping/mapping.ts';
import { Members } from '../mapping/members.ts';
import { describeQuery, SOURCE } from '../mapping/network.ts';
import { lowerCase } from '../mapping/values.ts';

const RESOLVED_IP = defineField('dns.resolved_ip', 'ip');
const MEMBERS = new Members('aws.route53', {
  query_timestamp: TIMESTAMP,
  query_name: Mapping.translating(ecs.DNS_QUESTION_NAME, (name) => String(name).replace(/(?<=.)\.$/, '')),
  query_type: ecs.DNS_QUESTION_TYPE,
  query_class: ecs.DNS_QUESTION_CLASS,
  rcode: ecs.DNS_RESPONSE_CODE,
  srcaddr: SOURCE,
  srcport: ecs.SOURCE_PORT,
  transport: lowerCase(ecs.NETWORK_TRANSPORT),
  firewall_rule_action: lowerCase(ecs.EVENT_ACTION),
  version: 'keyword',
  account_id: 'keyword',
  region: 'keyword',
  vpc_id: 'keyword',
  'instance_id srcids.instance': 'keyword',
  'resolver_endpoint srcids.resolver_endpoint': 'keyword',
  firewall_rule_group_id: 'keyword',
  firewall_domain_list_id: 'keyword',
});

export const route53Resolver: Format = {
  name: 'route53-resolver',
  json: {
    markers: [['query_timestamp'], ['query_name']],
    parse(root, context) {
      const event = MEMBERS.parse(root, context);
      const addresses: string[] = [];
      for (let answer = root.get('answers')?.first; answer; answer = answer.next) {
        const data = answer.get('Rdata')?.value;
        if (typeof data === 'string' && isIpAddress(data)) addresses.push(data);
      }
      event.setAll(RESOLVED_IP, addresses);
      return describeQuery(event);
    },
  },
};
