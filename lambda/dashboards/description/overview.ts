import { BUCKET, LOG_GROUP, LOG_LEVEL, PROJECT } from '../../events/core-fields.ts';
import { ERRORS, IS_ERROR } from './searches.ts';
import { count, type Dashboard, top } from './view.ts';

const EVENTS = { query: '', measures: [count('Events')] };
const ERRORS_ONLY = { query: IS_ERROR, measures: [count('Errors')] };
const PROJECTS = top(10, PROJECT, 'Project');

export const OVERVIEW: Dashboard = {
  name: 'overview',
  title: 'Overview',
  description: 'Volume and errors by project and level, and the noisiest sources.',
  rows: [
    [
      { kind: 'bars', name: 'events-by-project', title: 'Events by project', ...EVENTS, by: PROJECTS },
      { kind: 'bars', name: 'events-by-level', title: 'Events by level', ...EVENTS, by: top(10, LOG_LEVEL, 'Level') },
    ],
    [
      { kind: 'bars', name: 'errors-by-project', title: 'Errors by project', ...ERRORS_ONLY, by: PROJECTS },
      {
        kind: 'table',
        name: 'most-errors',
        title: 'Projects with the most errors',
        ...ERRORS_ONLY,
        by: [top(25, PROJECT, 'Project'), top(2, LOG_LEVEL, 'Level')],
      },
    ],
    [
      {
        kind: 'table',
        name: 'noisiest-log-groups',
        title: 'Noisiest log groups',
        ...EVENTS,
        by: [top(25, LOG_GROUP, 'Log group')],
      },
      {
        kind: 'table',
        name: 'noisiest-buckets',
        title: 'Noisiest buckets',
        ...EVENTS,
        by: [top(25, BUCKET, 'Bucket'), PROJECTS],
      },
    ],
    [ERRORS],
  ],
};
