import { expect, test } from 'vitest';
import { mergeNotifications, withoutOwnRules } from '../../../lambda/setup/bucket-notifications.ts';

const QUEUE = 'arn:aws:sqs:us-east-1:111111111111:queue';
const TOPIC = 'arn:aws:sns:us-east-1:111111111111:topic';
const under = (Value: string) => ({ Key: { FilterRules: [{ Name: 'Prefix', Value }] } });
const theirs = {
  QueueConfigurations: [
    { Id: 'logferry/logs-2/0', QueueArn: 'q', Events: ['s3:ObjectCreated:*'], Filter: under('b/') },
  ],
  TopicConfigurations: [{ Id: 'deletions', TopicArn: 't', Events: ['s3:ObjectRemoved:*'] }],
  LambdaFunctionConfigurations: [{ Id: 'thumbnails', Events: ['s3:ObjectCreated:Put'], Filter: under('images/') }],
  EventBridgeConfiguration: {},
};

test("someone else's notifications survive deploy, update and destroy", () => {
  const deployed = mergeNotifications(theirs, 'logs', { eventBridge: false, rules: [{ target: QUEUE, prefix: 'a/' }] });
  expect(deployed.QueueConfigurations).toEqual([
    ...theirs.QueueConfigurations,
    expect.objectContaining({ QueueArn: QUEUE }),
  ]);
  const updated = mergeNotifications(deployed, 'logs', { eventBridge: true, rules: [{ target: TOPIC, prefix: 'a/' }] });
  expect(updated).toEqual({
    ...theirs,
    TopicConfigurations: [...theirs.TopicConfigurations, expect.objectContaining({ TopicArn: TOPIC })],
  });
  expect(withoutOwnRules(updated, 'logs')).toEqual(theirs);
});

test('an overlap names the other notification and the ways round it', () => {
  const wanted = { eventBridge: false, rules: [{ target: QUEUE, prefix: 'images/raw/' }] };
  expect(() => mergeNotifications(theirs, 'logs', wanted)).toThrow(/"thumbnails".*notify: eventbridge/);
});

test('filters are encoded as S3 wants them', () => {
  const rules = [{ target: QUEUE, prefix: 'd=1/a b+', suffix: '.gz' }];
  expect(mergeNotifications({}, 'logs', { eventBridge: false, rules }).QueueConfigurations?.[0].Filter).toEqual({
    Key: {
      FilterRules: [
        { Name: 'prefix', Value: 'd%3D1/a+b%2B' },
        { Name: 'suffix', Value: '.gz' },
      ],
    },
  });
});
