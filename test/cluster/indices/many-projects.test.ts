import { expect, test } from 'vitest';
import { clusterForTest } from '../../rig/fixtures.ts';
import { simulate } from './many-projects.ts';

// `npm run test:month` runs the full size.
const isFullSize = process.env.MODE === 'month';
const SIZE = isFullSize
  ? { projects: 3000, days: 30, eventsOfBiggest: 2000, shardSize: '750KB', fieldBudget: 2000 }
  : { projects: 300, days: 5, eventsOfBiggest: 1000, shardSize: '350KB', fieldBudget: 300 };

test(`${SIZE.projects} projects with a skewed volume over ${SIZE.days} days`, { timeout: 3_600_000 }, async () => {
  const result = await simulate(clusterForTest(), SIZE);
  const { sent, indices, shardSize } = result;
  const events = [...sent.values()].reduce((sum, count) => sum + count);
  const total = (measure) => indices.reduce((sum, index) => sum + index[measure], 0);
  const largestShard = Math.max(...indices.map(({ largestShardBytes }) => largestShardBytes)) / shardSize;
  if (isFullSize) {
    const { mostFields, aliases, slowestRunMs, actions } = result;
    const averageShard = total('bytes') / total('shards') / shardSize;
    console.log({
      events,
      indices: indices.length,
      shards: total('shards'),
      largestShard,
      averageShard,
      mostFields,
      aliases,
      slowestRunMs,
      actions,
    });
  }

  expect(sent.size).toBe(SIZE.projects);
  expect(result.found).toEqual(sent);
  expect(result.distinctMessages).toBe(events);
  expect(result.duplicates).toBeGreaterThan(0);
  expect(result.mostFields).toBeLessThanOrEqual(SIZE.fieldBudget);
  expect(largestShard).toBeLessThanOrEqual(2);
  expect(total('shards')).toBeLessThan((3 * total('bytes')) / shardSize + 5);
  expect(result.aliases).toBeLessThan(3 * indices.length);
  expect(indices.some(({ name }) => name.includes('-p0-'))).toBe(true);
});
