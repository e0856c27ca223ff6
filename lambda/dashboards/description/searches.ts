import { LOG_LEVEL, MESSAGE, PROJECT } from '../../events/core-fields.ts';
import * as ecs from '../../events/ecs-fields.ts';
import type { Search } from './view.ts';

export const IS_ERROR: string = 'log.level:(error OR fatal)';

export const ALL_LOGS: Search = {
  kind: 'search',
  name: 'all-logs',
  title: 'All logs',
  description: 'Every event, newest first.',
  query: '',
  columns: [PROJECT, LOG_LEVEL, MESSAGE],
  order: 'desc',
};

export const ERRORS: Search = {
  kind: 'search',
  name: 'errors',
  title: 'Errors',
  description: 'Open a row for its stack trace.',
  query: IS_ERROR,
  columns: [PROJECT, MESSAGE, ecs.ERROR_TYPE, ecs.TRACE_ID],
  order: 'desc',
};

export const ONE_REQUEST: Search = {
  kind: 'search',
  name: 'one-request',
  title: 'One request or trace',
  description: 'Replace the query with a trace or request id in quotes, to follow it through every service in order.',
  query: 'trace.id:* OR http.request.id:* OR faas.execution:*',
  columns: [PROJECT, LOG_LEVEL, MESSAGE, ecs.EVENT_DURATION, ecs.TRACE_ID, ecs.HTTP_REQUEST_ID, ecs.FAAS_EXECUTION],
  order: 'asc',
};
