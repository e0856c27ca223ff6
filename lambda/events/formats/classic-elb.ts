import { HTTP_RESPONSE_STATUS_CODE } from '../ecs-fields.ts';
import type { Format } from '../format.ts';
import { Layout } from '../mapping/columns.ts';
import { describeRequest } from '../mapping/http.ts';
import { ELB_PATH, REQUEST_COLUMNS } from '../mapping/load-balancer.ts';
import { describeConnection } from '../mapping/network.ts';

const LAYOUT = new Layout(ELB_PATH, REQUEST_COLUMNS, { least: 12 });

export const classicElb: Format = {
  name: 'classic-elb',
  line: {
    gate: /^\d{4}-\d\d-\d\dT\S+ \S+ \S+:\d+ \S+ [-\d.]+ [-\d.]+ [-\d.]+ /,
    parse(text, context) {
      const event = LAYOUT.parse(text, context);
      if (!event) return undefined;
      const overTcp = !event.has(HTTP_RESPONSE_STATUS_CODE) && text.includes('"- - - "');
      return overTcp ? describeConnection(event, 'connection') : describeRequest(event, 'request');
    },
  },
};
