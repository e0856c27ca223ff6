import { Stack } from 'aws-cdk-lib';
import { GatewayVpcEndpointAwsService, Vpc } from 'aws-cdk-lib/aws-ec2';
import { expect, test } from 'vitest';
import { LogPipeline } from '../../lib/index.ts';
import { CENTRAL, EXISTING, newApp, Synthesized } from './synth.ts';

const stack = new Stack(newApp(), 'Logs', { env: CENTRAL });
const vpc = new Vpc(stack, 'Vpc', { maxAzs: 2, natGateways: 1 });
new LogPipeline(stack, 'Pipeline', {
  destination: EXISTING,
  network: { vpc },
  buckets: [
    { name: 'direct', create: true },
    { name: 'by-event', notify: 'eventbridge' },
    { name: 'by-topic', notify: 'sns', topic: 'arn:aws:sns:eu-west-1:111111111111:theirs' },
    { name: 'polled', notify: 'poll' },
  ],
});
vpc.addGatewayEndpoint('S3', { service: GatewayVpcEndpointAwsService.S3 });
const template = new Synthesized(stack);
const customResources = template.resources.filter(({ Type }) => Type.startsWith('Custom::Logferry'));

test("in the app's own VPC, functions have their routes from before they answer CloudFormation until they are gone", () => {
  const routes = [...template.all('AWS::EC2::Route'), template.one('AWS::EC2::VPCEndpoint')];
  expect(routes).toHaveLength(5);
  for (const name of ['Setup', 'Subscriber']) {
    const provider = template.one('AWS::Lambda::Function', name);
    expect(routes.filter((route) => !template.waitsFor(provider, route))).toEqual([]);
  }
});

test('a setup function that cannot answer fails the deployment in minutes, not an hour', () => {
  const timeouts = customResources
    .filter(({ Properties }) => Properties.ServiceToken.includes('Setup'))
    .map(({ Properties }) => Number(Properties.ServiceTimeout));
  expect(new Set(timeouts)).toEqual(new Set([600]));
});

test('the consumer knows of a bucket before its first object is announced or polled', () => {
  const consumer = template.one('AWS::Lambda::Function', 'Consumer');
  const announcers = [
    ...template.all('Custom::LogferryBucketNotifications'),
    template.one('AWS::Events::Rule', 'Buckets'),
    template.one('AWS::SNS::Subscription', 'Buckets'),
    template.one('AWS::Lambda::Function', 'Poller'),
  ];
  expect(announcers.filter((it) => !template.waitsFor(it, consumer)).map(({ id }) => id)).toEqual([]);
});

test('a first deployment that fails leaves nothing whose name would block the next', () => {
  const left = template.resources.filter(({ DeletionPolicy }) => DeletionPolicy === 'Retain');
  expect(left.length).toBeGreaterThan(0);
  const isNamed = ({ Properties }) => Object.keys(Properties).some((key) => key.endsWith('Name'));
  expect(left.filter(isNamed).map(({ id }) => id)).toEqual([]);
});

test('more wildcard rules than EventBridge takes are refused at synth', () => {
  const buckets = Array.from({ length: 31 }, (_, index) => ({
    name: `logs-${index}`,
    notify: 'eventbridge' as const,
    prefix: 'a/',
    suffix: '.gz',
  }));
  expect(() => new LogPipeline(new Stack(newApp(), 'Logs'), 'Pipeline', { destination: EXISTING, buckets })).toThrow(
    /31 buckets .* at most 30/,
  );
});
