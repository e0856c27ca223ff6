import { PROJECT } from '../../events/core-fields.ts';
import { EVENT_DURATION, HTTP_RESPONSE_STATUS_CODE, URL_PATH } from '../../events/ecs-fields.ts';
import { catalogField } from './catalog-field.ts';
import { count, type Dashboard, type Measure, percentiles, top } from './view.ts';

/** WAF gives a status only to some of what it blocks, so all its requests would seem to fail. */
const query = 'http.response.status_code:* AND NOT event.dataset:waf';
const FAILED = 'http.response.status_code:>=400';
const FAILURE_SHARE: Measure = { of: 'share', matching: FAILED, label: 'Failing' };
const APPLICATIONS = top(25, PROJECT, 'Application');

export const REQUESTS: Dashboard = {
  name: 'requests',
  title: 'Requests',
  description: 'Every event with an HTTP status, from load balancer, access and application logs alike.',
  rows: [
    [
      {
        kind: 'lines',
        name: 'failure-share',
        title: 'Share of requests that fail (4xx and 5xx), by application',
        query,
        by: APPLICATIONS,
        measures: [FAILURE_SHARE],
      },
    ],
    [
      {
        kind: 'lines',
        name: 'server-error-share',
        title: 'Share of server errors (5xx), by application',
        query,
        by: APPLICATIONS,
        measures: [{ of: 'share', matching: 'http.response.status_code:>=500', label: '5xx' }],
      },
      {
        kind: 'lines',
        name: 'target-group-failure-share',
        title: 'Share of requests that fail, by target group',
        query,
        by: top(25, catalogField('aws.elb.target_group_arn'), 'Target group'),
        measures: [FAILURE_SHARE],
      },
    ],
    [
      {
        kind: 'bars',
        name: 'status-codes',
        title: 'Status codes',
        query,
        by: top(20, HTTP_RESPONSE_STATUS_CODE, 'Status'),
        measures: [count('Requests')],
      },
      { kind: 'lines', name: 'latency', title: 'Latency', query, measures: percentiles(EVENT_DURATION) },
    ],
    [
      {
        kind: 'table',
        name: 'slowest-paths',
        title: 'Slowest paths',
        query: `${query} AND event.duration:*`,
        by: [top(25, URL_PATH, 'Path'), top(3, PROJECT, 'Application')],
        measures: [
          { of: 'average', field: EVENT_DURATION, label: 'Average' },
          { of: 'max', field: EVENT_DURATION, label: 'Slowest' },
          count('Requests'),
        ],
      },
      {
        kind: 'table',
        name: 'failing-paths',
        title: 'Failing paths',
        query: `${query} AND ${FAILED}`,
        by: [APPLICATIONS, top(5, URL_PATH, 'Path'), top(3, HTTP_RESPONSE_STATUS_CODE, 'Status')],
        measures: [count('Failures')],
      },
    ],
  ],
};
