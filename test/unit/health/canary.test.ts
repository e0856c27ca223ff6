import { expect, test } from 'vitest';
import { runCanary } from '../../../lambda/canary/canary.ts';
import { objectivesOf } from '../../../lambda/canary/objectives.ts';
import { parseConfig } from '../../../lambda/config/load.ts';

const MINUTE = 60_000;
const objectives = objectivesOf(parseConfig({ health: { canary: { searchableWithin: '1m' } } }));

/** Runs the canary at time 0. `earlier` and `lost` are in minutes before then. */
async function run({ takesMs = 10_000, earlier = [], lost = [], search, write }) {
  let now = 0;
  const lines = earlier.map((minutes) => -minutes * MINUTE);
  const within = ({ from, to }) => lines.filter((time) => time >= from && time < to);
  const hasArrived = (time) => time + takesMs <= now && !lost.includes(-time / MINUTE);
  const sleep = async (ms) => {
    now += ms;
  };
  const seen = { warnings: [] };
  await runCanary({
    objectives,
    clock: { now: () => now, sleep },
    write: write ?? (async (time) => void lines.push(time)),
    written: async (span) => within(span),
    searchable: search ?? (async (span) => within(span).filter(hasArrived)),
    publish: (name, value) => Object.assign(seen, { [name]: value }),
    warn: (...words) => seen.warnings.push(words.join(': ')),
  });
  return seen;
}

test('the first run times its line, and has nothing to judge yet', async () => {
  expect(await run({ takesMs: 31_000 })).toEqual({ CanarySearchableSeconds: 32, warnings: [] });
});

test('a slow pipeline misses one objective, and one that loses misses the other', async () => {
  const earlier = [5, 10, 20, 30, 30, 40, 50, 80];
  expect(await run({ earlier, takesMs: 12 * MINUTE })).toMatchObject({
    CanarySearchableSeconds: 120,
    CanaryDeliveredPercent: 100,
  });
  expect(await run({ earlier, lost: [10, 40, 80] })).toEqual({
    CanarySearchableSeconds: 10,
    CanaryDeliveredPercent: 75,
    warnings: ['cannot find the lines of 1969-12-31T23:20:00.000Z: they have not arrived'],
  });
});

test('a cluster that cannot be searched misses both, and the log says why', async () => {
  const seen = await run({ earlier: [20], search: () => Promise.reject(new Error('no answer')) });
  expect(seen).toMatchObject({ CanarySearchableSeconds: 120, CanaryDeliveredPercent: 0 });
  expect(seen.warnings).toContain('gave up waiting for the line: no answer');
});

test('a line that cannot be written fails the run', async () => {
  await expect(run({ write: () => Promise.reject(new Error('denied')) })).rejects.toThrow('denied');
});

test('the default objective allows for the refresh, and can always be seen to be missed', () => {
  const at = (refreshInterval) => objectivesOf(parseConfig({ indices: { refreshInterval } }));
  expect(at('30s').searchableWithin).toBe(151_000);
  expect(at('9m').giveUpAfter).toBeGreaterThan(at('9m').searchableWithin);
});
