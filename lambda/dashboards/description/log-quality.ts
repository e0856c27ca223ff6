import { DATASET, MESSAGE, OVERFLOW, PROJECT, TAGS } from '../../events/core-fields.ts';
import { count, type Dashboard, top } from './view.ts';

const FLAWED = 'tags:(parse_failed OR overflow OR truncated)';
const BY_PROJECT = { kind: 'bars', by: top(10, PROJECT, 'Project'), measures: [count('Events')] } as const;

export const LOG_QUALITY: Dashboard = {
  name: 'log-quality',
  title: 'Log quality',
  description: 'Lines that did not parse, fields that overflowed and records that were cut short.',
  rows: [
    [
      { ...BY_PROJECT, name: 'parse-failures', title: 'Parse failures by project', query: 'tags:parse_failed' },
      { ...BY_PROJECT, name: 'overflow', title: 'Overflow by project', query: 'tags:overflow' },
      { ...BY_PROJECT, name: 'truncated', title: 'Truncated by project', query: 'tags:truncated' },
    ],
    [
      {
        kind: 'search',
        name: 'flawed-events',
        title: 'Flawed events',
        description: 'The overflow column shows which fields had no place.',
        query: FLAWED,
        columns: [PROJECT, DATASET, TAGS, OVERFLOW, MESSAGE],
        order: 'desc',
      },
    ],
  ],
};
