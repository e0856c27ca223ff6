import { expect, test } from 'vitest';
import { logObject, World } from '../cluster/indices/world.ts';
import { deploy } from '../rig/deployment.ts';
import { clusterForTest } from '../rig/fixtures.ts';
import { rigForTest } from '../rig/rig-fixtures.ts';

test('on its schedule, the deployed housekeeper plans the day, deletes what has expired and publishes metrics', async () => {
  const scratch = clusterForTest();
  const settings = { indices: { retention: '7d' }, projects: { audit: { retention: 'forever' } } };
  const world = new World(scratch, settings);
  await world.ship([logObject('shop', 0, 5), logObject('audit', 0, 3)]);
  await scratch.count();
  const rig = await rigForTest();
  const [pipeline] = await deploy(rig, scratch, settings);

  rig.events.runSchedules(/Housekeeper/);
  await rig.settle();

  expect(await world.indices()).toEqual(['shared-2026.03.01']);
  expect(await world.context.plans.list()).toSatisfy((plans) => plans.length > 1);
  const housekeeper = pipeline.function('HousekeeperFunction');
  expect(housekeeper.total('HousekeeperActionsDone')).toBe(1);
  expect(housekeeper.total('HousekeeperFailures')).toBe(0);
  expect(housekeeper.total('Events')).toBeGreaterThanOrEqual(3);
});
