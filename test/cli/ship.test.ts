import { appendFileSync, utimesSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { call } from '../../lambda/cluster/cluster.ts';
import { clusterForTest } from '../rig/fixtures.ts';
import { freePort } from '../rig/loopback.ts';
import { cliFolder } from '../support/cli.ts';
import { cloudWatchPayload } from '../support/pipeline.ts';

function shipper(files) {
  const scratch = clusterForTest();
  const { logferry, path } = cliFolder({ ...files, 'logferry.yaml': `indices: { prefix: ${scratch.prefix} }` });
  const ship = (names, options) => logferry(['ship', ...names, '--endpoint', scratch.url], options);
  // Without a refresh: making documents searchable is the command's job.
  const count = async () => (await call(scratch.cluster, { method: 'GET', path: `/${scratch.prefix}-*/_count` })).count;
  return { ship, count, path };
}

test('documents can be searched at once, equal lines stay apart, and shipping again adds nothing', async () => {
  const saved = JSON.stringify(cloudWatchPayload(['same']));
  const { ship, count, path } = shipper({ 'a.log': 'same\nsame\n', 'b.log': 'same\nsame\n', 'saved.json': saved });
  const stdin = 'same\n';
  expect(await ship(['a.log', 'b.log', 'saved.json', '-'], { stdin })).toMatchObject({
    code: 0,
    stderr: '6 events read: 6 indexed\n',
  });
  expect(await count()).toBe(6);

  utimesSync(path('a.log'), 1e9, 1e9);
  const again = await ship([path('a.log'), './b.log', 'saved.json', '-'], { stdin });
  expect(again).toMatchObject({ code: 0, stderr: '6 events read: 0 indexed, 6 already there\n' });
  expect(await count()).toBe(6);
});

test('a log that has grown adds its new lines, and one that was replaced adds all of its own', async () => {
  const { ship, count, path } = shipper({ 'a.log': 'one\n' });
  await ship(['a.log']);
  appendFileSync(path('a.log'), 'two\n');
  await ship(['a.log']);
  expect(await count()).toBe(2);
  writeFileSync(path('a.log'), 'ten\nsix\n');
  await ship(['a.log']);
  expect(await count()).toBe(4);
});

test('a log that was shipped in the middle of a line adds that line whole, and repeats no other', async () => {
  const { ship, path } = shipper({ 'a.log': 'one\ntw' });
  await ship(['a.log']);
  appendFileSync(path('a.log'), 'o\nthree');
  expect((await ship(['a.log'])).stderr).toBe('3 events read: 2 indexed, 1 already there\n');
  appendFileSync(path('a.log'), '\nfour');
  expect((await ship(['a.log'])).stderr).toBe('4 events read: 1 indexed, 3 already there\n');
});

test('a damaged file fails by name, and what could be read is searchable', async () => {
  const { ship, count } = shipper({ 'cut.gz': gzipSync('one\ntw').subarray(0, -4), 'a.log': 'three' });
  expect(await ship(['cut.gz', 'a.log'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('cut.gz: the gzip'),
  });
  expect(await count()).toBe(2);
});

test('a cluster that does not answer fails the command, without showing the password', async () => {
  const { logferry } = cliFolder({ 'a.log': 'one' });
  const { code, stderr } = await logferry([
    'ship',
    'a.log',
    '--endpoint',
    `http://me:hunter2@127.0.0.1:${await freePort()}`,
  ]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/a\.log: .*ECONNREFUSED/)]);
  expect(stderr).not.toContain('hunter2');
});
