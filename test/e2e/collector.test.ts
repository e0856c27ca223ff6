import { gzipSync } from 'node:zlib';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { type Deployment, deploy } from '../rig/deployment.ts';
import { clusterForSuite } from '../rig/fixtures.ts';
import { AwsError } from '../rig/gateway/protocols.ts';
import { type Rig, startRig } from '../rig/rig.ts';
import { messagesIn } from './lines.ts';

const TOKEN = 'token-0123456789abcdef';
const scratch = clusterForSuite();
let rig: Rig;
let pipeline: Deployment;

beforeAll(async () => {
  rig = await startRig();
  rig.secrets.put('apps-token', TOKEN);
  [pipeline] = await deploy(rig, scratch, {
    collector: { senders: { apps: { secret: 'apps-token', projects: '*' } } },
    encryption: { key: 'create' },
    logGroups: { include: '/app/*', subscribeBy: 'accountPolicy' },
    indices: { refreshInterval: '1s' },
  });
});
afterEach(() => rig.assertNoProblems());
afterAll(() => rig.stop());

async function post(project, body, headers = {}) {
  const reply = await fetch(`${pipeline.output('CollectorUrl')}v1/logs/${project}`, {
    method: 'POST',
    headers: { authorization: `Bearer ${TOKEN}`, ...headers },
    body,
  });
  await rig.settle();
  return { status: reply.status, ...(await reply.json()) };
}

test('Logback JSON lines, GELF and text are parsed, under the project in the path', async () => {
  const logback = {
    '@timestamp': '2026-03-01T10:00:00.123+01:00',
    '@version': '1',
    message: 'order placed',
    logger_name: 'shop.Orders',
    thread_name: 'main',
    level: 'WARN',
    level_value: 30000,
  };
  const gelf = { version: '1.1', host: 'till-4', short_message: 'drawer open', level: 3, _till: 4 };
  const replies = [
    await post('orders', gzipSync(`${JSON.stringify(logback)}\n`.repeat(2)), { 'content-encoding': 'gzip' }),
    await post('tills', JSON.stringify(gelf), { 'content-type': 'application/json' }),
    await post('cron', 'backup für Zürich done\r\nsecond line'),
  ];
  expect(replies).toEqual(Array(3).fill({ status: 202, repeated: false }));
  expect(await scratch.count('service.name:orders AND log.level:warn AND log.logger:shop.Orders')).toBe(2);
  expect(await messagesIn(scratch, 'service.name:tills AND log.level:error AND app.till:4')).toEqual(['drawer open']);
  expect(await messagesIn(scratch, 'service.name:cron')).toEqual(['backup für Zürich done', 'second line']);
});

test('a retry adds nothing, even a day later and compressed anew, and another body under its key is refused', async () => {
  const key = { 'idempotency-key': 'batch-1' };
  const failsAtQueue = ({ service, caller }) => {
    if (service === 'sqs' && caller.arn.includes('Collector')) throw new AwsError('KmsDisabled', 'disabled');
  };
  rig.beforeCall = failsAtQueue;
  expect((await post('retries', 'same\nsame\n', key)).status).toBe(503);
  rig.beforeCall = undefined;
  expect(await post('retries', 'same\nsame\n', key)).toEqual({ status: 202, repeated: true });
  await rig.advance(25 * 3_600_000);
  expect(await post('retries', gzipSync('same\nsame\n'), key)).toEqual({ status: 202, repeated: true });
  expect((await post('retries', 'other\n', key)).status).toBe(422);
  expect(await messagesIn(scratch, 'service.name:retries')).toEqual(['same', 'same']);
  expect(pipeline.consumer.total('Duplicate')).toBe(2);
});

test('a wrong token and an oversized body are refused, and leave nothing', async () => {
  expect((await post('refused', 'line', { authorization: 'Bearer wrong' })).status).toBe(401);
  expect(await post('refused', 'x'.repeat(4.2 * 2 ** 20))).toMatchObject({
    status: 413,
    error: expect.stringContaining('4 MiB'),
  });
  expect(pipeline.stored('payloads/http/refused')).toEqual([]);
});

test('under an account policy that selects other groups, the canary still gets through', async () => {
  rig.events.runSchedules(/Canary/);
  await rig.settle();
  expect(await scratch.count('service.name:logferry-canary')).toBe(1);
});
