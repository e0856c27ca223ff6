import {
  GetBucketNotificationConfigurationCommand,
  PutBucketNotificationConfigurationCommand,
  S3Client,
} from '@aws-sdk/client-s3';
import { expect, test } from 'vitest';
import { DEFAULT_ACCOUNT } from '../rig/arn.ts';
import { deploy } from '../rig/deployment.ts';
import { clusterForTest } from '../rig/fixtures.ts';
import { rigForTest } from '../rig/rig-fixtures.ts';
import { messagesIn } from './lines.ts';

function openQueue(rig) {
  const queue = rig.sqs.put(DEFAULT_ACCOUNT, 'theirs');
  rig.iam.attach(queue.arn, 'policy', { Statement: { Effect: 'Allow', Principal: '*', Action: 'sqs:SendMessage' } });
  return queue;
}

test("deploy, update and destroy change what is shipped, and leave others' filters and notifications alone", async () => {
  const scratch = clusterForTest();
  const rig = await rigForTest();
  const logs = rig.logs();
  const s3 = new S3Client(rig.clientConfig());
  const Bucket = 'shared';
  const theirRule = {
    Id: 'thumbnails',
    QueueArn: openQueue(rig).arn,
    Events: ['s3:ObjectCreated:*'],
    Filter: { Key: { FilterRules: [{ Name: 'Prefix', Value: 'images/' }] } },
  };
  const theirFilter = { filterName: 'theirs', filterPattern: '"never"', destinationArn: 'arn:aws:lambda:theirs' };
  const rules = async () =>
    (await s3.send(new GetBucketNotificationConfigurationCommand({ Bucket }))).QueueConfigurations;
  const send = async (round) => {
    for (const name of ['a', 'b']) {
      logs.write(`/${name}`, 'stream', [`${round} group ${name}`]);
      rig.s3.put(Bucket, `${name}/${round}.log`, `${round} object ${name}\n`);
    }
    await rig.settle();
    return messagesIn(scratch, `message:${round}`);
  };
  const shipping = (name) => ({ logGroups: { include: `/${name}` }, buckets: [{ name: Bucket, prefix: `${name}/` }] });

  rig.s3.createBucket(Bucket);
  await s3.send(
    new PutBucketNotificationConfigurationCommand({
      Bucket,
      NotificationConfiguration: { QueueConfigurations: [theirRule] },
    }),
  );
  for (const name of ['/a', '/b']) logs.createGroup(name).filters.set('theirs', theirFilter);

  await deploy(rig, scratch, shipping('a'));
  expect(await send('first')).toEqual(['first group a', 'first object a']);
  expect(await rules()).toContainEqual(theirRule);

  const [pipeline] = await deploy(rig, scratch, shipping('b'));
  expect(await send('second')).toEqual(['second group b', 'second object b']);
  expect(await rules()).toContainEqual(theirRule);

  const store = pipeline.output('StoreBucket');
  const queue = pipeline.queue.arn;
  await pipeline.stack.destroy();
  expect(await send('third')).toEqual([]);
  expect(await rules()).toEqual([theirRule]);
  for (const name of ['/a', '/b']) expect([...logs.group(name).filters.values()]).toEqual([theirFilter]);
  expect(() => [rig.s3.keys(store), rig.sqs.queue(queue)]).not.toThrow();
});

test("an account policy ships every group but the excluded, and two pipelines never ship each other's", async () => {
  const [scratch, other] = [clusterForTest(), clusterForTest()];
  const rig = await rigForTest();
  await deploy(rig, scratch, { logGroups: { include: '*', exclude: '/noisy', subscribeBy: 'accountPolicy' } });
  await deploy(rig, other, { name: 'other', logGroups: { include: '*' } });
  for (const name of ['/any', '/noisy']) rig.logs().createGroup(name);
  await rig.settle();
  for (const name of ['/any', '/noisy']) rig.logs().write(name, 'stream', [`from ${name}`]);
  await rig.settle();
  expect(await messagesIn(scratch)).toEqual(['from /any']);
  expect(await messagesIn(other)).toEqual(['from /any', 'from /noisy']);
  for (const name of ['logferry', 'other']) {
    expect(rig.logs().group(`/logferry/${name}/consumer`).events).not.toEqual([]);
  }
});
