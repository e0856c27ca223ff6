import { expect, test } from 'vitest';
import { logObject, World } from '../cluster/indices/world.ts';
import { clusterForTest } from '../rig/fixtures.ts';
import { cliFolder } from '../support/cli.ts';

test('`logferry indices` shows indices, projects and next actions, and acts only when told to', async () => {
  const scratch = clusterForTest();
  const indices = { prefix: scratch.prefix, retention: '7d' };
  const { logferry } = cliFolder({ 'logferry.yaml': JSON.stringify({ indices }) });
  const show = (...args) => logferry(['indices', '-e', scratch.url, ...args]);
  expect(await show()).toMatchObject({ code: 0, stdout: expect.stringContaining('Nothing has been shipped') });

  const world = new World(scratch, { indices });
  await world.ship([
    logObject('shop', 0, 1200, { fields: (line) => ({ a: line, b: true }) }),
    logObject('\u001b[2Jmail', 0, 1),
  ]);
  await scratch.count();
  const { stdout } = await show();
  expect(stdout).toMatch(/-shared_7d-2026\.03\.01 +hot +[\d.]+ KiB +1 +1,201 +2\/2000 +delete now\n/);
  expect(stdout).toMatch(/\nshop +hot +[\d.]+ KiB +1 +1,200 +2 +2026-03-01T12:00Z\n\\u001b\[2Jmail /);
  const { projects } = JSON.parse((await show('--project', 'shop', '--json')).stdout);
  expect(projects).toMatchObject([{ name: 'shop', events: 1200, oldestEvent: '2026-03-01T12:00:00.000Z' }]);

  const restore = await logferry(['restore', 'shop', '--since', '2026-03-01', '-e', scratch.url]);
  expect(restore).toMatchObject({ code: 1, stderr: expect.stringContaining('no archive holds') });
  expect(await show('--housekeep')).toMatchObject({ code: 0, stderr: expect.stringContaining('delete done') });
  expect(await scratch.count()).toBe(0);
});
