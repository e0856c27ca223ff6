import { LOG_GROUP } from '../../events/core-fields.ts';
import { EVENT_DURATION, FAAS_EXECUTION } from '../../events/ecs-fields.ts';
import { catalogField } from './catalog-field.ts';
import { IS_ERROR } from './searches.ts';
import { count, type Dashboard, percentiles, top } from './view.ts';

/** One for each invocation. */
const REPORTS = 'event.dataset:lambda AND event.action:report';
/** A project may have several functions. */
const FUNCTIONS = top(10, LOG_GROUP, 'Function');
const MEMORY_USED = catalogField('aws.lambda.max_memory_used_mb');

export const LAMBDA: Dashboard = {
  name: 'lambda',
  title: 'Lambda',
  description: 'Errors, time-outs, cold starts, duration and memory, by log group.',
  rows: [
    [
      {
        kind: 'bars',
        name: 'lambda-errors',
        title: 'Errors logged',
        // What a function writes as JSON is not in Lambda's own format.
        query: String.raw`${IS_ERROR} AND (event.dataset:lambda OR aws.cloudwatch.log_group:\/aws\/lambda\/*)`,
        by: FUNCTIONS,
        measures: [count('Errors')],
      },
      {
        kind: 'bars',
        name: 'lambda-time-outs',
        title: 'Time-outs',
        query: 'event.dataset:lambda AND (event.action:timeout OR aws.lambda.status:timeout)',
        by: FUNCTIONS,
        // Some runtimes report one time-out in two lines.
        measures: [{ of: 'distinct', field: FAAS_EXECUTION, label: 'Invocations' }],
      },
    ],
    [
      {
        kind: 'lines',
        name: 'lambda-cold-starts',
        title: 'Share of invocations that start cold',
        query: REPORTS,
        by: FUNCTIONS,
        measures: [{ of: 'share', matching: 'faas.coldstart:true', label: 'Cold' }],
      },
      {
        kind: 'lines',
        name: 'lambda-duration',
        title: 'Duration',
        query: REPORTS,
        measures: percentiles(EVENT_DURATION),
      },
    ],
    [
      {
        kind: 'table',
        name: 'lambda-memory',
        title: 'Memory used against memory paid for',
        query: REPORTS,
        by: [top(100, LOG_GROUP, 'Function'), top(3, catalogField('aws.lambda.memory_size_mb'), 'Paid for (MB)')],
        measures: [
          count('Invocations'),
          { of: 'max', field: MEMORY_USED, label: 'Most used (MB)' },
          { of: 'average', field: MEMORY_USED, label: 'Average used (MB)' },
          { of: 'average', field: EVENT_DURATION, label: 'Average duration' },
        ],
      },
    ],
  ],
};
