import { regionalArn, serviceOf } from '../../arn.ts';
import type { PolicyDocument } from '../../iam/policy.ts';
import { type Models, refuseProperties } from '../model.ts';
import { resourcePolicy } from './access.ts';

const QUEUE_ATTRIBUTES = [
  'VisibilityTimeout',
  'MessageRetentionPeriod',
  'MaximumMessageSize',
  'DelaySeconds',
  'RedrivePolicy',
];

interface Encrypted {
  readonly KmsMasterKeyId?: string;
}

interface Subscription {
  readonly TopicArn: string;
  readonly Endpoint: string;
  readonly RawMessageDelivery?: boolean;
  readonly RedrivePolicy?: { readonly deadLetterTargetArn: string };
}

export const messagingModels: Models = {
  'AWS::SQS::Queue': (properties: Encrypted & { QueueName?: string }, { cloud, account, name }) => {
    refuseProperties(properties, ['FifoQueue']);
    const attributes = Object.entries(properties)
      .filter(([key]) => QUEUE_ATTRIBUTES.includes(key))
      .map(([key, value]) => [key, JSON.stringify(value)]);
    const queue = cloud.sqs.put(account, properties.QueueName ?? name, Object.fromEntries(attributes));
    cloud.iam.keys.set(queue.arn, properties.KmsMasterKeyId);
    const { url, arn, name: QueueName } = queue.stored;
    return { ref: url, attributes: { Arn: arn, QueueUrl: url, QueueName }, remove: () => cloud.sqs.remove(queue) };
  },

  'AWS::SQS::QueuePolicy': (policy: { Queues: string[]; PolicyDocument: PolicyDocument }, placement) => {
    const queues = policy.Queues.map((url) => placement.cloud.sqs.queue(url).arn);
    return resourcePolicy(queues, policy.PolicyDocument, placement);
  },

  'AWS::SNS::Topic': (
    topic: Encrypted & { TopicName?: string; MaximumMessageSize?: number },
    { cloud, account, name },
  ) => {
    refuseProperties(topic, ['FifoTopic', 'Subscription']);
    const { TopicName = name } = topic;
    const { arn } = cloud.sns.put(regionalArn('sns', account, TopicName), topic.MaximumMessageSize);
    cloud.iam.keys.set(arn, topic.KmsMasterKeyId);
    return { ref: arn, attributes: { TopicArn: arn, TopicName }, remove: () => cloud.sns.topics.delete(arn) };
  },

  'AWS::SNS::TopicPolicy': (policy: { Topics: string[]; PolicyDocument: PolicyDocument }, placement) =>
    resourcePolicy(policy.Topics, policy.PolicyDocument, placement),

  'AWS::SNS::Subscription': (subscription: Subscription, { cloud, name }) => {
    refuseProperties(subscription, ['FilterPolicy']);
    const { TopicArn, Endpoint: endpoint, RawMessageDelivery: raw = false, RedrivePolicy } = subscription;
    if (serviceOf(endpoint) !== 'sqs')
      throw new Error(`The rig models only subscriptions of queues, not of ${endpoint}`);
    const { subscriptions } = cloud.sns.topic(TopicArn);
    subscriptions.set(name, { endpoint, raw, deadLetterArn: RedrivePolicy?.deadLetterTargetArn });
    return { ref: `${TopicArn}:${name}`, remove: () => subscriptions.delete(name) };
  },
};
