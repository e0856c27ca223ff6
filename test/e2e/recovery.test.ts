import { expect, test } from 'vitest';
import { STORE_PREFIX } from '../../lambda/config/store-layout.ts';
import { deploy } from '../rig/deployment.ts';
import { clusterForTest } from '../rig/fixtures.ts';
import { AwsError } from '../rig/gateway/protocols.ts';
import { rigForTest } from '../rig/rig-fixtures.ts';
import { cliFolder } from '../support/cli.ts';
import { fileOf, messagesIn, numbered } from './lines.ts';

const notice = (key) => ({ body: JSON.stringify({ s3Bucket: 'logs', s3ObjectKey: [key] }) });
const counts = ({ causes }) => Object.fromEntries(causes.map(({ cause, count }) => [cause, count]));

test('what was set aside in every place is listed, and replayed through the current config', async () => {
  const scratch = clusterForTest();
  const rig = await rigForTest();
  const folder = cliFolder();
  const logferry = (...args) => folder.logferry(args, { env: rig.environment() });
  const json = async (...args) => JSON.parse((await logferry(...args, '--json')).stdout);
  const bucket = { name: 'logs', notify: 'none' };
  const logGroups = { include: '/app/*' };
  rig.s3.createBucket('logs');
  rig.logs().createGroup('/app/web');
  const [pipeline] = await deploy(rig, scratch, { logGroups, buckets: [{ ...bucket, prefix: 'app/' }] });

  const names = ['app/dead', 'app/undelivered', 'new/uncovered'];
  for (const name of names) rig.s3.put('logs', `${name}.log`, fileOf(numbered(name, 3)));
  pipeline.deadLetters.send(notice('app/dead.log'));
  rig.sqs.queue(pipeline.output('UndeliveredQueueUrl')).send(notice('app/undelivered.log'));
  for (const key of ['new/uncovered.log', 'app/gone\u001b[2J.log']) pipeline.queue.send(notice(key));
  rig.beforeCall = ({ request: { headers } }) => {
    const isSend = headers.authorization.includes('/sns/') || headers['x-amz-target']?.endsWith('SendMessage');
    if (isSend) throw new AwsError('Refused', 'no', 403);
  };
  rig.logs().write('/app/web', 'web-1', numbered('forwarded', 3));
  await rig.settle();

  const all = { dead_letter: 1, undelivered: 1, not_configured: 1, object_missing: 1, forwarder_failed: 1 };
  const { stdout } = await logferry('failures');
  expect(stdout).toMatch(/^forwarder_failed: 1, at \S+\n {2}why {3}Refused: no\n {2}from {2}\/app\/web\n {2}fix/m);
  expect(stdout).toContain('s3://logs/app/gone\\u001b[2J.log');
  expect(stdout).toContain('5 set aside.');
  const listed = await json('failures', '--list');
  expect(counts(listed)).toEqual(all);
  expect(listed.items).toContainEqual(
    expect.objectContaining({ cause: 'dead_letter', source: 's3://logs/app/dead.log' }),
  );
  expect(JSON.stringify(listed)).not.toMatch(/awslogs|s3Bucket/);
  expect(await json('replay', '--dry-run', '--source', 's3://logs/app')).toMatchObject({ dryRun: true, total: 3 });

  const refused = await logferry('replay');
  expect(refused).toMatchObject({ code: 1, stdout: '0 sent again.\n', stderr: expect.stringContaining('still kept') });
  expect(await scratch.count()).toBe(0);

  await deploy(rig, scratch, { logGroups, buckets: [bucket] });
  // The consumer parks the missing object anew before the replay gets to delete its first record.
  rig.beforeCall = ({ request }) => (request.method === 'DELETE' ? rig.settle() : undefined);
  expect(counts(await json('replay'))).toEqual(all);
  await rig.settle();
  const expected = [...names, 'forwarded'].flatMap((name) => numbered(name, 3)).sort();
  expect(await messagesIn(scratch)).toEqual(expected);
  expect(pipeline.stored(STORE_PREFIX.failedInvocations)).toEqual([]);

  expect(counts(await json('replay'))).toEqual({ object_missing: 1 });
  await rig.settle();
  expect(await messagesIn(scratch)).toEqual(expected);
  expect(pipeline.stored(STORE_PREFIX.parked)).toHaveLength(1);
});

test.each([
  [['failures', '--stack', 'absent'], 'there is no stack absent in this account in us-east-1'],
  [['replay', '--cause', 'typo'], 'Use refused, corrupt'],
  [['backfill', 'logs/app'], 'name what to ship: s3://bucket/prefix, or --log-group GLOB'],
  [['backfill', 's3://logs', '--since', '1h', '--until', '2h'], '--since must be earlier than --until'],
])('%j names the mistake', async (args, message) => {
  const rig = await rigForTest();
  const result = await cliFolder().logferry(args, { env: rig.environment() });
  expect(result).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining(message) });
});
