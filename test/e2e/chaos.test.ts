import { afterAll, expect, test } from 'vitest';
import { startOpenSearch } from '../rig/opensearch.ts';
import { runChaos } from './chaos/chaos.ts';

const search = await startOpenSearch();
const [node] = search.nodes;
afterAll(() => search.stop());

test('under every fault, each event is stored exactly once', { timeout: 600_000 }, async () => {
  const { tally, ...result } = await runChaos({ node, seed: 1, events: 10_000 });
  expect(result).toEqual({
    stored: 10_000,
    missing: 0,
    surplus: 0,
    examples: [],
    parked: 0,
    deadLetters: 0,
    untried: [],
    crashes: [],
  });
  for (const name of ['wrong-credentials', 'dead endpoint', 'consumers killed', 'events seen again']) {
    expect(tally[name], name).toBeGreaterThan(0);
  }
});

test('with the retry of single items taken out, the same check finds events missing', async () => {
  const result = await runChaos({
    node,
    seed: 1,
    events: 4000,
    incidents: ['credentials rotated'],
    withoutItemRetry: true,
  });
  expect(result.missing).toBeGreaterThan(0);
  expect(result.surplus).toBe(0);
});
