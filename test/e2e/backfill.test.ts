import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { STORE_PREFIX } from '../../lambda/config/store-layout.ts';
import { deploy } from '../rig/deployment.ts';
import { clusterForTest } from '../rig/fixtures.ts';
import { AwsError } from '../rig/gateway/protocols.ts';
import { rigForTest } from '../rig/rig-fixtures.ts';
import { cliFolder } from '../support/cli.ts';
import { fileOf, messagesIn, numbered } from './lines.ts';

const [CENTRAL, MEMBER] = ['111111111111', '222222222222'];
const [MINUTE_MS, DAY_MS] = [6e4, 864e5];
const TRACE = ['ERROR traced', 'java.io.IOException: shut', '\tat a.B.c(B.java:1)', '\tat a.B.d(B.java:2)'];

function cliOn(rig, account) {
  const folder = cliFolder();
  return (...args) => folder.logferry(args, { env: rig.environment(account) });
}

test('a backfill ships the past at its rate, goes on after a failure, and adds nothing that is there', async () => {
  const scratch = clusterForTest();
  const rig = await rigForTest();
  const logferry = cliOn(rig);
  const logs = rig.logs();
  rig.s3.createBucket('logs');
  const objects = ['a b+c', 'd', 'e', 'live'].map((name) => [`app/${name}.log`, numbered(`object ${name}`, 20)]);
  const upload = ([key, lines]) => rig.s3.put('logs', key, fileOf(lines));
  for (const object of objects.slice(0, 3)) upload(object);
  logs.createGroup('/app/web', { tags: { team: 'red' } });
  logs.write('/app/web', 'web-1', ['past, before the window'], Date.now() - 3 * DAY_MS);
  logs.write('/app/web', 'web-2', ['past, in the window'], Date.now() - DAY_MS);
  const logGroups = { include: '/app/*', tagFields: 'team', filterPattern: '-noise' };
  const [pipeline] = await deploy(rig, scratch, { logGroups, buckets: [{ name: 'logs', prefix: 'app/' }] });

  upload(objects[3]);
  // A page holds 10,000 events, so the first ends inside the trace.
  logs.write('/app/web', 'web-1', [...numbered('live', 9997), 'some noise', ...TRACE], Date.now());
  await rig.settle();
  const live = await scratch.count();
  expect(live).toBe(20 + 9997 + 1);

  const byGlob = ['backfill', '--log-group', '/app/*', '--since', '2d', '--until', String(rig.clock.now() + 1)];
  await rig.advance(MINUTE_MS);
  expect(JSON.parse((await logferry(...byGlob, '--dry-run', '--json')).stdout)).toMatchObject({ events: 10_002 });
  await rig.settle();
  expect(await scratch.count()).toBe(live);
  expect((await logferry(...byGlob)).stdout).toMatch(/^Queued 10,002 events \(\d+ KiB\) from 1 log group, from /);
  await rig.settle();
  expect(await scratch.count()).toBe(live + 1);
  expect(await messagesIn(scratch, 'message:past AND labels.team:red')).toEqual(['past, in the window']);

  const [lookedUpAt, sentAt] = [[], []];
  rig.beforeCall = ({ request: { headers } }) => {
    if (headers.authorization.includes('/cloudformation/')) lookedUpAt.push(Date.now());
    if (!headers['x-amz-target']?.endsWith('SendMessageBatch')) return;
    if (sentAt.push(Date.now()) === 2) throw new AwsError('KmsDisabled', 'The key is disabled');
  };
  const byPrefix = ['backfill', 's3://logs', '--until', String(rig.clock.now() + MINUTE_MS)];
  const failed = await logferry(...byPrefix, '--rate', '200B');
  expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining('Run the same command again') });
  // The first object has 410 bytes, which is two seconds' worth.
  expect(sentAt[1] - lookedUpAt[0]).toBeGreaterThan(2000);
  const arrived = pipeline.queue.arrived;
  const resumed = await logferry(...byPrefix);
  expect(resumed).toMatchObject({ code: 0, stderr: expect.stringContaining('Going on from an earlier run') });
  expect(resumed.stdout).toContain('Queued 4 objects');
  expect(pipeline.queue.arrived - arrived).toBe(3);
  await rig.settle();
  expect(await messagesIn(scratch, 'message:object')).toEqual(objects.flatMap(([, lines]) => lines).sort());
});

test('in two accounts with customer keys, new groups are caught up and the rest is polled', async () => {
  const scratch = clusterForTest();
  const rig = await rigForTest();
  rig.s3.createBucket('quiet-central', CENTRAL);
  rig.s3.createBucket('quiet-member', MEMBER);
  const [pipeline, source] = await deploy(rig, scratch, {
    account: CENTRAL,
    region: 'us-east-1',
    sources: { accounts: [MEMBER] },
    encryption: { key: 'create' },
    logGroups: { include: '/app/*' },
    polling: { logGroups: true, every: '1m', lateBy: '10m' },
    buckets: [
      { name: 'quiet-central', notify: 'poll' },
      { name: 'quiet-member', notify: 'poll', account: MEMBER },
    ],
  });
  const run = async (schedule) => {
    await rig.advance(2 * MINUTE_MS);
    rig.events.runSchedules(schedule);
    await rig.settle();
  };
  const sent = [];
  const write = (account, group, line, lateMs = 0) => {
    sent.push(line);
    rig.logs(account).write(group, 'web-1', [line], rig.clock.now() - lateMs);
  };
  const upload = (bucket, name) => {
    sent.push(`${name} in ${bucket}`);
    rig.s3.put(bucket, `app/${name}.log`, sent.at(-1));
  };

  for (const account of [CENTRAL, MEMBER]) {
    rig.logs(account).createGroup('/app/new');
    write(account, '/app/new', `before the filter in ${account}`);
    const { filters } = rig.logs(account).createGroup('/app/full');
    for (const filterName of ['one', 'two']) filters.set(filterName, { filterName, filterPattern: 'never' });
    write(account, '/app/full', `polled in ${account}`);
  }
  write(MEMBER, '/app/new', `huge ${randomBytes(300_000).toString('base64')}`);
  for (const bucket of ['quiet-central', 'quiet-member']) upload(bucket, 'z');
  await rig.settle();
  expect(await scratch.count()).toBe(0);
  write(MEMBER, '/app/new', 'after the filter');
  await run(/Subscriber/);
  await run(/Poller/);
  expect(await messagesIn(scratch)).toEqual(sent.toSorted());
  expect(source.stored(STORE_PREFIX.payloads)).toHaveLength(1);

  const duplicates = pipeline.consumer.total('Duplicate');
  write(MEMBER, '/app/full', 'nine minutes late', 9 * MINUTE_MS);
  upload('quiet-member', 'a');
  await run(/Poller/);
  expect(await messagesIn(scratch)).toEqual(sent.toSorted());
  expect(pipeline.consumer.total('Duplicate')).toBe(duplicates);

  write(MEMBER, '/app/full', 'an hour late', 60 * MINUTE_MS);
  const inMember = ['--stack', 'logferry-source'];
  const logferry = cliOn(rig, MEMBER);
  expect(await logferry('backfill', '--log-group', '/app/full', ...inMember)).toMatchObject({ code: 0 });
  await rig.settle();
  expect(await messagesIn(scratch)).toEqual(sent.toSorted());
  expect((await logferry('failures', ...inMember)).stdout).toBe('Nothing has been set aside.\n');
});
