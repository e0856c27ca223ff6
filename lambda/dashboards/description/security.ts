import * as ecs from '../../events/ecs-fields.ts';
import { count, type Dashboard, top } from './view.ts';

const FAILED_CALLS = { query: 'event.dataset:cloudtrail AND event.outcome:failure', measures: [count('Failed calls')] };
const BLOCKS = { query: 'event.dataset:waf AND event.action:block', measures: [count('Blocked')] };
const REJECTS = { query: 'event.dataset:"vpc-flow" AND event.action:reject', measures: [count('Rejected')] };
const ACTORS = top(25, ecs.USER_NAME, 'Actor');
const SOURCES = top(25, ecs.SOURCE_IP, 'Source');

export const SECURITY: Dashboard = {
  name: 'security',
  title: 'Security',
  description: 'CloudTrail errors and actors, WAF blocks and rejected flows.',
  rows: [
    [
      {
        kind: 'bars',
        name: 'cloudtrail-errors',
        title: 'CloudTrail errors by code',
        ...FAILED_CALLS,
        by: top(10, ecs.ERROR_CODE, 'Error'),
      },
      {
        kind: 'table',
        name: 'cloudtrail-failing-actors',
        title: 'Whose calls fail',
        ...FAILED_CALLS,
        by: [ACTORS, top(5, ecs.EVENT_ACTION, 'Action')],
      },
      {
        kind: 'table',
        name: 'cloudtrail-actors',
        title: 'Busiest actors',
        query: 'event.dataset:cloudtrail',
        by: [ACTORS],
        measures: [count('Calls'), { of: 'distinct', field: ecs.EVENT_ACTION, label: 'Different actions' }],
      },
    ],
    [
      { kind: 'bars', name: 'waf-blocks', title: 'WAF blocks by rule', ...BLOCKS, by: top(10, ecs.RULE_ID, 'Rule') },
      {
        kind: 'table',
        name: 'waf-blocked-sources',
        title: 'Sources that WAF blocks',
        ...BLOCKS,
        by: [SOURCES, top(3, ecs.RULE_ID, 'Rule')],
      },
    ],
    [
      {
        kind: 'bars',
        name: 'rejected-flows',
        title: 'Rejected flows by port',
        ...REJECTS,
        by: top(10, ecs.DESTINATION_PORT, 'Port'),
      },
      {
        kind: 'table',
        name: 'rejected-sources',
        title: 'Sources of rejected flows',
        ...REJECTS,
        by: [SOURCES, top(3, ecs.DESTINATION_IP, 'Destination')],
      },
    ],
  ],
};
