import { LAMBDA } from './lambda.ts';
import { LOG_QUALITY } from './log-quality.ts';
import { OVERVIEW } from './overview.ts';
import { REQUESTS } from './requests.ts';
import { ALL_LOGS, ERRORS, ONE_REQUEST } from './searches.ts';
import { SECURITY } from './security.ts';
import type { Dashboard, Panel } from './view.ts';

export const DASHBOARDS: readonly Dashboard[] = [OVERVIEW, REQUESTS, LAMBDA, SECURITY, LOG_QUALITY];

/** Each is saved on its own, so that users can put it on their dashboards too. */
export const PANELS: readonly Panel[] = [
  ...new Set([ALL_LOGS, ERRORS, ONE_REQUEST, ...DASHBOARDS.flatMap(({ rows }) => rows.flat())]),
];
