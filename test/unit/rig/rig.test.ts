import { fileURLToPath } from 'node:url';
import { CloudFormationClient, DescribeStacksCommand } from '@aws-sdk/client-cloudformation';
import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';
import { CfnOutput, CfnResource, Duration, Stack } from 'aws-cdk-lib';
import { Code, Function as LambdaFunction, Runtime } from 'aws-cdk-lib/aws-lambda';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { Queue } from 'aws-cdk-lib/aws-sqs';
import { expect, test } from 'vitest';
import { handlerDirectory } from '../../../lib/bundle.ts';
import { rigForTest } from '../../rig/rig-fixtures.ts';
import { until } from '../../rig/until.ts';

async function deployPuppet({ maySend = false, reportBatchItemFailures = true } = {}) {
  const rig = await rigForTest();
  const [stack] = await rig.deployApp((app) => {
    const scope = new Stack(app, 'Puppet');
    const dead = new Queue(scope, 'Dead');
    const queue = new Queue(scope, 'Work', {
      visibilityTimeout: Duration.hours(1),
      deadLetterQueue: { queue: dead, maxReceiveCount: 2 },
    });
    const puppet = new LambdaFunction(scope, 'Function', {
      runtime: Runtime.NODEJS_26_X,
      code: Code.fromAsset(handlerDirectory(fileURLToPath(new URL('puppet.ts', import.meta.url)))),
      handler: 'index.handler',
      timeout: Duration.minutes(10),
      environment: { QUEUE_URL: queue.queueUrl },
      events: [new SqsEventSource(queue, { reportBatchItemFailures })],
    });
    if (maySend) queue.grantSendMessages(puppet);
    new CfnOutput(scope, 'Queue', { value: queue.queueArn });
  });
  const queue = rig.sqs.queue(stack.output('Queue'));
  const send = (...bodies) => bodies.map((body) => queue.send({ body }));
  const deadLetters = () =>
    rig.sqs
      .queue(queue.deadLetterArn)
      .messages.map(({ body }) => body)
      .sort();
  return { rig, send, deadLetters, puppet: [...rig.lambda.functions.values()][0] };
}

test('a resource type that is neither modelled nor inert is refused', async () => {
  const rig = await rigForTest();
  const define = (app) => new CfnResource(new Stack(app, 'Odd'), 'Stream', { type: 'AWS::Kinesis::Stream' });
  await expect(async () => rig.deployApp(define)).rejects.toThrow('neither models AWS::Kinesis::Stream');
});

test('a missing grant fails the run, even though the function swallows the error', async () => {
  const { rig, send } = await deployPuppet();
  send('loop');
  await expect(rig.settle()).rejects.toThrow(/role\/Puppet-Function.* is denied sqs:SendMessage/);
});

test('a chain of invocations is cut after 16, and its message ends as a dead letter', async () => {
  const { rig, send, deadLetters, puppet } = await deployPuppet({ maySend: true });
  send('loop');
  await until('a dead letter', () => rig.skipIdleTime() === Infinity);
  expect(puppet.invocations).toHaveLength(16);
  expect(deadLetters()).toEqual(['loop']);
  expect(rig.takeProblems()).toEqual([expect.stringContaining('loop detection')]);
});

test.each([
  ['only listed messages come back', true, 'fail', ['fail']],
  ['an unknown id fails the whole batch', true, 'misreport', ['fine', 'misreport']],
  ['with partial responses off, listed messages are deleted', false, 'fail', []],
])('%s', async (_name, reportBatchItemFailures, body, dead) => {
  const { rig, send, deadLetters } = await deployPuppet({ reportBatchItemFailures });
  send('fine', body);
  await rig.settle();
  expect(deadLetters()).toEqual(dead);
});

test('a function is stopped at its time-out, and its batch comes back', async () => {
  const { rig, send, deadLetters, puppet } = await deployPuppet();
  puppet.skipSleeps = true;
  send('hang');
  await rig.settle();
  expect(puppet.invocations.map(({ error }) => error.errorType)).toEqual(['Sandbox.Timedout', 'Sandbox.Timedout']);
  expect(deadLetters()).toEqual(['hang']);
});

test('a command can read the outputs of a stack and invoke its function', async () => {
  const { rig, puppet } = await deployPuppet();
  const { Stacks } = await new CloudFormationClient(rig.clientConfig()).send(
    new DescribeStacksCommand({ StackName: 'Puppet' }),
  );
  expect(Stacks[0].Outputs).toEqual([{ OutputKey: 'Queue', OutputValue: expect.stringMatching(/^arn:aws:sqs:/) }]);
  const Payload = JSON.stringify({ Records: [{ body: 'fail', messageId: 'a' }] });
  const reply = await new LambdaClient(rig.clientConfig()).send(
    new InvokeCommand({ FunctionName: puppet.settings.name, Payload }),
  );
  expect(JSON.parse(reply.Payload.transformToString())).toEqual({ batchItemFailures: [{ itemIdentifier: 'a' }] });
});
