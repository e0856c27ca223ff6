import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ALARMS } from '../../lambda/config/alarms.ts';
import { CENTRAL, EXISTING, synthesize } from './synth.ts';

const { pipeline, sources } = synthesize({
  ...CENTRAL,
  destination: EXISTING,
  logGroups: { include: '*', filterPattern: 'ERROR', subscribeBy: 'accountPolicy' },
  sources: { accounts: [{ id: '222222222222', regions: [CENTRAL.region, 'us-east-1'] }] },
  health: { emails: 'ops@example.com', canary: { searchableWithin: '90s', deliveredPercent: 95 } },
  collector: { senders: { shop: { secret: 'shop-token' } }, maxConcurrency: 20 },
  alerts: { errors: { query: 'log.level:error', above: 1, window: '5m', notify: { slack: 'slack-url' } } },
  dashboards: { url: 'https://kibana.example.com', product: 'kibana' },
});

function alarmsOf(stack) {
  const all = stack.all('AWS::CloudWatch::Alarm');
  return Object.fromEntries(all.map(({ Properties }) => [Properties.AlarmName.replace(/.*\//, ''), Properties]));
}
const alarms = alarmsOf(pipeline);

test('every alarm tells the topic when it starts and ends, is on the dashboard and has a runbook entry', () => {
  const runbook = readFileSync(new URL('../../docs/operations.md', import.meta.url), 'utf8');
  const topic = `<${pipeline.one('AWS::SNS::Topic', 'Health').id}>`;
  expect(Object.keys(alarms).sort()).toEqual(Object.keys(ALARMS).sort());
  for (const [name, alarm] of Object.entries(alarms)) {
    expect(alarm).toMatchObject({ AlarmActions: [topic], OKActions: [topic] });
    expect(runbook).toContain(`\n### ${name}\n`);
  }
  const { widgets } = JSON.parse(pipeline.one('AWS::CloudWatch::Dashboard').Properties.DashboardBody);
  expect(widgets[0].properties.alarms).toHaveLength(Object.keys(ALARMS).length);
});

test('the objectives are the thresholds, and what runs on a schedule alarms when it goes quiet', () => {
  expect(alarms['canary-slow']).toMatchObject({ Threshold: 90, ComparisonOperator: 'GreaterThanThreshold' });
  expect(alarms['canary-delivered']).toMatchObject({ Threshold: 95, ComparisonOperator: 'LessThanThreshold' });
  const onSilence = Object.keys(alarms).filter((name) => alarms[name].TreatMissingData === 'breaching');
  expect(onSilence).toEqual(expect.arrayContaining(['canary-silent', 'housekeeper-failure', 'subscriber-failure']));
});

test("a source stack in the pipeline's region uses its topic, and one elsewhere has its own", () => {
  const [near, far] = sources;
  const central = 'arn:aws:sns:eu-west-1:111111111111:logferry_alarms';
  expect(pipeline.one('AWS::SNS::Topic', 'Health').Properties.TopicName).toBe('logferry_alarms');
  expect(alarmsOf(near)['forwarder-errors'].AlarmActions).toEqual([central]);
  expect(near.all('AWS::SNS::Topic')).toEqual([]);
  expect(alarmsOf(far)['uncovered-log-groups'].AlarmActions).toEqual([`<${far.one('AWS::SNS::Topic').id}>`]);
  expect(far.one('AWS::SNS::Subscription').Properties.Endpoint).toBe('ops@example.com');
});

test("an account policy's filter pattern does not apply to the canary, which then has a filter of its own", () => {
  expect(pipeline.one('AWS::Logs::AccountPolicy').Properties.SelectionCriteria).toContain('/canary-lines');
  const filter = pipeline.one('AWS::Logs::SubscriptionFilter');
  expect(filter.Properties.FilterPattern).toBe('');
  expect(pipeline.waitsFor(pipeline.one('AWS::Events::Rule', 'Canary'), filter)).toBe(true);
});

test('the collector can touch only its own objects and tokens, and knows nothing of the cluster', () => {
  expect(pipeline.function('Collector').ReservedConcurrentExecutions).toBe(20);
  expect(pipeline.resourcesFor('Collector', 's3:PutObject')).toEqual([expect.stringMatching(/payloads\/http\/\*$/)]);
  expect(pipeline.resourcesFor('Collector', 'secretsmanager:GetSecretValue')).toEqual([
    expect.stringContaining('shop-token'),
  ]);
  expect(readFileSync(pipeline.configFileOf('Collector'), 'utf8')).not.toContain('es.example.com');
});

test('there is no URL by default, and no canary if it is turned off', () => {
  const { pipeline: bare } = synthesize({ destination: EXISTING, health: { canary: false } });
  expect(bare.resources.filter(({ id }) => /collector|canary/i.test(id))).toEqual([]);
});
