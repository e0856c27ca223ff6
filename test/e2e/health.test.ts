import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { type Deployment, deploy } from '../rig/deployment.ts';
import { clusterForSuite } from '../rig/fixtures.ts';
import type { LambdaFunction } from '../rig/lambda/function.ts';
import { type Rig, startRig } from '../rig/rig.ts';
import { cliFolder } from '../support/cli.ts';

const MINUTE = 60_000;
const CANARY_GROUP = '/logferry/logferry/canary-lines';
const scratch = clusterForSuite();
let rig: Rig;
let pipeline: Deployment;
let canary: LambdaFunction;

beforeAll(async () => {
  rig = await startRig();
  rig.logs().createGroup('/app/orders', { tags: { ship: 'yes' } });
  [pipeline] = await deploy(rig, scratch, {
    // Each of these would stop a canary line that was treated as a user's.
    logGroups: { include: '*', tags: { ship: 'yes' }, filterPattern: '"ERROR"' },
    rules: [{ name: 'nothing', drop: true }],
    indices: { refreshInterval: '1s' },
  });
  canary = [...rig.lambda.functions.values()].find(({ settings }) => settings.logGroup.endsWith('/canary'));
});
afterEach(() => rig.assertNoProblems());
afterAll(() => rig.stop());

async function runSchedule(which) {
  rig.events.runSchedules(which);
  await rig.settle();
}

const logferry = (...args) => cliFolder().logferry(args, { env: rig.environment() });
const latest = (name) => canary.metrics.findLast((metric) => metric.name === name)?.value;

test("a canary line travels the whole path, whatever the user's selection and rules", async () => {
  await runSchedule(/Canary/);
  expect(await scratch.count('service.name:logferry-canary')).toBe(1);
  expect(pipeline.consumer.total('Indexed')).toBe(1);
  expect(latest('CanarySearchableSeconds')).toBeLessThan(122);

  await rig.advance(16 * MINUTE);
  await runSchedule(/Canary/);
  expect(latest('CanaryDeliveredPercent')).toBe(100);
  expect(rig.cloudWatch.firing).toEqual([]);
});

test('status and doctor pass a healthy stack, which they find by its name', async () => {
  const status = await logferry('status');
  expect(status.stdout).toMatch(/Alarms +none of \d+ firing.*2 indexed.*100% of an hour's.*1 with a filter, 0 unc/s);
  expect(status.code).toBe(0);

  const doctor = await logferry('doctor', '--json');
  expect(Object.fromEntries(JSON.parse(doctor.stdout).findings.map(({ check, verdict }) => [check, verdict]))).toEqual({
    credentials: 'ok',
    stack: 'ok',
    consumers: 'ok',
    'log groups': 'ok',
    trail: 'ok',
    alarms: 'warn',
    cluster: 'ok',
    privileges: 'ok',
    shards: 'ok',
    template: 'ok',
  });
  expect(doctor.code).toBe(0);
});

test('a lost line, a stalled queue, a parked record and an uncovered group each raise their alarm', async () => {
  const logs = rig.logs();
  const filters = new Map(logs.group(CANARY_GROUP).filters);
  logs.group(CANARY_GROUP).filters.clear();
  logs.write(CANARY_GROUP, 'canary', ['logferry canary']);
  for (const [name, filter] of filters) logs.group(CANARY_GROUP).filters.set(name, filter);
  logs.createGroup('/app/cold', { logClass: 'INFREQUENT_ACCESS', tags: { ship: 'yes' } });
  pipeline.queue.send({ body: 'not a notification' });
  await runSchedule(/Subscriber/);

  pipeline.mapping.enabled = false;
  pipeline.queue.send({ body: 'CloudTrail validation message.' });
  rig.clock.skip(16 * MINUTE);
  canary.skipSleeps = true;
  await canary.invoke({});
  expect(latest('CanaryDeliveredPercent')).toBeCloseTo(66.67);
  expect(rig.cloudWatch.firing.sort()).toEqual(
    ['backlog-age', 'canary-delivered', 'canary-slow', 'parked-records', 'uncovered-log-groups'].map(
      (name) => `logferry/${name}`,
    ),
  );
});

test('status then says what is wrong, and doctor how to mend it', async () => {
  rig.logs().trail = false;
  const status = await logferry('status');
  expect(status.stdout).toMatch(/Alarms +5 of \d+ firing/);
  expect(status.stdout).toMatch(/Backlog +2 waiting.*the oldest is \d+m old/);
  expect(status.stdout).toContain('unknown_message: 1');
  expect(status.stdout).toContain('/app/cold: its class is INFREQUENT_ACCESS');
  expect(status.code).toBe(1);

  const doctor = await logferry('doctor');
  expect(doctor.stdout).toMatch(/fail +consumers +the queue's trigger is disabled\n +Enable the SQS trigger/);
  expect(doctor.stdout).toMatch(/warn +trail +no trail .*\n +Start a CloudTrail trail/);
  expect(doctor.code).toBe(1);
  expect((await logferry('doctor', '--stack', 'other')).stdout).toMatch(/fail +stack +there is no stack other/);
});
