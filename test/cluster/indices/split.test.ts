import { expect, test } from 'vitest';
import { clusterForTest } from '../../rig/fixtures.ts';
import { until } from '../../rig/until.ts';
import { housekeepThroughKills } from './killing.ts';
import { logObject, World } from './world.ts';

const SETTINGS = { indices: { shardSize: '60KB' }, projects: { shop: null } };
const flood = logObject('shop', 0, 4000, { fields: (line) => ({ square: line * line }) });

test('an index that is far past its forecast is split while in use, with the housekeeper killed at each step', async () => {
  const world = new World(clusterForTest(), SETTINGS);
  const consumer = world.consumer();
  await world.ship([flood], consumer);
  const target = await consumer.placement.targetFor(flood.source, Math.floor(world.time / 86_400_000), 'json');
  const declared = [];

  const changes = await housekeepThroughKills(world, async () => {
    expect(await world.scratch.count()).toBe(4000);
    declared.push(`during${declared.length}`);
    await target.declare('shop', [{ path: `app.${declared.at(-1)}`, type: 'double' }]);
  });
  expect(changes).toContain('/_split/');

  const fields = () => Object.fromEntries(declared.map((name) => [name, 7]));
  const more = logObject('shop', 0, 10, { name: 'more', fields });
  expect(await world.ship([flood, more], consumer)).toMatchObject({ indexed: 10, duplicate: 4000 });
  expect(await world.scratch.count(declared.map((name) => `app.${name}:7`).join(' AND '))).toBe(10);
  expect((await world.call('GET', `/${world.prefix}_project-shop/_count`)).count).toBe(4010);
  const { indices } = await world.overview();
  expect(indices).toMatchObject([{ name: `${world.prefix}-shared-2026.03.01`, tier: 'hot' }]);
  expect(indices[0].shards).toBeGreaterThanOrEqual(4);
  expect(indices[0].largestShardBytes).toBeLessThan(2 * 60_000);
  await until('the split to free its disk', async () => {
    await world.scratch.count();
    return (await world.call('GET', `/${world.prefix}-*/_stats/docs`))._all.primaries.docs.deleted === 0;
  });
});

test('a split that the cluster refuses leaves the index writable', async () => {
  const world = new World(clusterForTest(), SETTINGS);
  await world.ship([flood]);
  const full = { status: 400, body: { error: { type: 'validation_exception', reason: 'maximum shards open' } } };
  const { failures } = await world.tryHousekeeping({
    send: async (request) => (request.path.includes('/_split/') ? full : world.cluster.send(request)),
  });

  expect(failures).toMatchObject([{ reason: expect.stringContaining('maximum shards open') }]);
  expect(await world.ship([logObject('shop', 0, 1, { name: 'more' })])).toMatchObject({ indexed: 1 });
  expect(await world.indices()).toEqual(['shared-2026.03.01']);
});
