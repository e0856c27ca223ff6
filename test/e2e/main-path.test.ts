import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { STORE_PREFIX } from '../../lambda/config/store-layout.ts';
import { type Deployment, deploy } from '../rig/deployment.ts';
import { clusterForSuite } from '../rig/fixtures.ts';
import { startRig } from '../rig/rig.ts';
import { fileOf, messagesIn, numbered } from './lines.ts';

const scratch = clusterForSuite();
const rig = await startRig();
const logs = rig.logs();
const ROUTES = ['direct', 'sns', 'eventbridge'];
let pipeline: Deployment;

beforeAll(async () => {
  logs.createGroup('/app/existing');
  for (const route of ROUTES) rig.s3.createBucket(`old-${route}`);
  const filter = { prefix: 'logs/', suffix: '.gz' };
  [pipeline] = await deploy(rig, scratch, {
    logGroups: { include: ['*'], exclude: ['/private/*'] },
    buckets: ROUTES.flatMap((notify) => [
      { name: `old-${notify}`, notify, ...filter },
      { name: `new-${notify}`, notify, ...filter, create: true },
    ]),
    consumer: { maxConcurrency: 4, batchSize: 2 },
  });
});
afterEach(() => rig.assertNoProblems());
afterAll(() => rig.stop());

test('a log group that was there at deploy is shipped', async () => {
  logs.write('/app/existing', 'web-1', ['{"level":"warn","msg":"cart is stale","items":3}']);
  await rig.settle();
  expect(await scratch.documents('app.items:>2')).toMatchObject([
    {
      message: 'cart is stale',
      log: { level: 'warn' },
      cloud: { account: { id: '111111111111' }, region: 'us-east-1' },
    },
  ]);
});

test('a log group created after deploy is subscribed, unless it is excluded', async () => {
  const groups = ['/app/later', '/private/later'];
  for (const group of groups) logs.createGroup(group);
  await rig.settle();
  for (const group of groups) logs.write(group, 'web-1', numbered(`later ${group}`, 3));
  await rig.settle();
  expect(await messagesIn(scratch, 'message:later')).toEqual(numbered('later /app/later', 3));
});

test('with no CloudTrail trail, the sweep finds a new group', async () => {
  logs.trail = false;
  const group = logs.createGroup('/app/unannounced');
  logs.trail = true;
  await rig.settle();
  expect(group.filters.size).toBe(0);
  rig.events.runSchedules(/Subscriber/);
  await rig.settle();
  logs.write(group.name, 'web-1', numbered('swept', 3));
  await rig.settle();
  expect(await messagesIn(scratch, 'message:swept')).toEqual(numbered('swept', 3));
});

test("the pipeline's own log groups are not subscribed, though every group is included", () => {
  const own = logs.group(pipeline.consumer.settings.logGroup);
  expect(own.events.length).toBeGreaterThan(0);
  const subscribed = [...logs.groups.values()].flatMap(({ name, filters }) => (filters.size > 0 ? name : []));
  expect(subscribed.filter((name) => !name.startsWith('/app/'))).toEqual(['/logferry/logferry/canary-lines']);
});

test.each(ROUTES)('objects announced by %s are shipped from new and existing buckets', async (route) => {
  for (const bucket of [`old-${route}`, `new-${route}`]) {
    rig.s3.put(bucket, 'logs/d=1/a b+c:00.log.gz', gzipSync(fileOf(numbered(`via${route} ${bucket}`, 2))));
    rig.s3.put(bucket, 'other/wrong-prefix.gz', gzipSync(`via${route} unwanted\n`));
    rig.s3.put(bucket, 'logs/wrong-suffix.txt', `via${route} unwanted\n`);
  }
  await rig.settle();
  expect(await messagesIn(scratch, `message:via${route}`)).toEqual([
    ...numbered(`via${route} new-${route}`, 2),
    ...numbered(`via${route} old-${route}`, 2),
  ]);
  expect(pipeline.stored(STORE_PREFIX.parked)).toEqual([]);
});

test('a 700 KB event that does not compress travels by S3 and arrives whole', async () => {
  const line = `huge ${randomBytes(525_000).toString('base64')}`;
  logs.write('/app/existing', 'web-1', [line]);
  await rig.settle();
  expect(pipeline.stored(STORE_PREFIX.payloads)).toHaveLength(1);
  expect((await messagesIn(scratch, 'message:huge')).map((message) => message === line)).toEqual([true]);
});

test('with four consumers and every message delivered twice, each event is there once, equal lines too', async () => {
  const duplicatesBefore = pipeline.consumer.total('Duplicate');
  const sent = [];
  pipeline.queue.copies = () => 2;
  pipeline.mapping.enabled = false;
  for (let part = 0; part < 12; part++) {
    const lines = [...numbered(`twice ${part}`, 50), 'twice the same', 'twice the same'];
    sent.push(...lines);
    if (part % 2) logs.write('/app/existing', 'web-2', lines);
    else rig.s3.put(`old-${ROUTES[part % 3]}`, `logs/twice-${part}.gz`, gzipSync(fileOf(lines)));
  }
  await rig.settle();
  expect(pipeline.queue.messages).toHaveLength(24);

  pipeline.mapping.enabled = true;
  pipeline.mapping.poll();
  expect(pipeline.consumer.running).toBe(4);
  await rig.settle();
  pipeline.queue.copies = () => 1;
  expect(await messagesIn(scratch, 'message:twice')).toEqual(sent.sort());
  expect(pipeline.consumer.total('Duplicate') - duplicatesBefore).toBe(sent.length);
});

test('an unknown message is parked, and the rest of its batch is shipped', async () => {
  pipeline.queue.send({ body: 'not one of ours' });
  rig.s3.put('old-direct', 'logs/mate.gz', gzipSync('batchmate\n'));
  await rig.settle();
  expect(await scratch.count('message:batchmate')).toBe(1);
  expect(pipeline.stored(STORE_PREFIX.parked)).toHaveLength(1);
  expect(pipeline.deadLetters.messages).toEqual([]);
});

test('a payload that the forwarder cannot publish is kept in S3', async () => {
  const topic = rig.sns.topic(pipeline.output('TopicArn'));
  topic.failing = true;
  pipeline.forwarder.skipSleeps = true;
  logs.write('/app/existing', 'web-1', ['stranded']);
  await rig.settle();
  topic.failing = false;
  const kept = pipeline
    .stored(STORE_PREFIX.failedInvocations)
    .map((key) => JSON.parse(rig.s3.get(pipeline.output('StoreBucket'), key)));
  expect(kept.map(({ requestPayload }) => requestPayload)).toEqual([pipeline.forwarder.invocations.at(-1).event]);
});

test("the books balance, and no function's output holds log content", async () => {
  const { consumer } = pipeline;
  const outcomes = ['Indexed', 'Duplicate', 'Dropped', 'Parked'].map((name) => consumer.total(name));
  expect(consumer.total('Read')).toBe(outcomes.reduce((sum, count) => sum + count));
  expect(consumer.total('Indexed')).toBe(await scratch.count());
  const output = [...rig.lambda.functions.values()].flatMap((deployed) => deployed.output).join('\n');
  expect(output).toContain('parked');
  expect(output).not.toMatch(/cart is stale|line \d|not one of ours|stranded/);
});
