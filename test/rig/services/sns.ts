import { randomUUID } from 'node:crypto';
import { accountOf } from '../arn.ts';
import type { Cloud } from '../cloud.ts';
import { type Api, AwsError, type Call, type Form, itemsIn, queryApi } from '../gateway/protocols.ts';
import { TO_ENCRYPT } from '../iam/iam.ts';
import type { Principal } from '../iam/policy.ts';
import { checkMessage, type Message } from './queue.ts';
import { checkBatch } from './sqs.ts';

const DEFAULT_LARGEST = 2 ** 18;

export interface Subscription {
  /** A queue. */
  readonly endpoint: string;
  readonly raw: boolean;
  readonly deadLetterArn?: string | undefined;
}

export type Publication = Message & { readonly subject?: string | undefined };

export interface Topic {
  readonly arn: string;
  largest: number;
  readonly subscriptions: Map<string, Subscription>;
  readonly published: Publication[];
  /** While set, publishing fails with a server error. */
  failing: boolean;
}

/** Not fauxqs's SNS, whose deliveries ignore policies, group ids and the limits on size. */
export class Sns {
  readonly topics = new Map<string, Topic>();
  readonly #cloud: Cloud;

  constructor(cloud: Cloud) {
    this.#cloud = cloud;
  }

  /** Creates the topic, or sets its size limit. */
  put(arn: string, largest = DEFAULT_LARGEST): Topic {
    const topic = this.topics.get(arn) ?? { arn, largest, subscriptions: new Map(), published: [], failing: false };
    this.topics.set(arn, Object.assign(topic, { largest }));
    return topic;
  }

  topic(arn: string): Topic {
    const topic = this.topics.get(arn);
    if (!topic) throw new AwsError('NotFound', `There is no topic ${arn}`, 404);
    return topic;
  }

  publish(publisher: Principal, arn: string, message: Publication): string {
    const topic = this.topic(arn);
    this.#cloud.iam.require(publisher, 'sns:Publish', arn, { keyActions: TO_ENCRYPT });
    if (topic.failing) throw new AwsError('InternalError', 'The topic is failing', 500);
    checkMessage(message, topic.largest);
    topic.published.push(message);
    const id = randomUUID();
    const envelope = {
      Type: 'Notification',
      MessageId: id,
      TopicArn: arn,
      Subject: message.subject,
      Message: message.body,
    };
    const sns = { service: 'sns.amazonaws.com', sourceArn: arn, account: accountOf(arn) };
    for (const { endpoint, raw, deadLetterArn } of topic.subscriptions.values()) {
      const Timestamp = new Date(this.#cloud.clock.now()).toISOString();
      const delivery = raw ? message : { ...message, attributes: {}, body: JSON.stringify({ ...envelope, Timestamp }) };
      if (!this.#cloud.deliver(sns, endpoint, delivery) && deadLetterArn)
        this.#cloud.deliver(sns, deadLetterArn, delivery);
    }
    return id;
  }

  api(): Api {
    return queryApi({
      Publish: (form, call) => ({
        MessageId: this.publish(call.caller, form.TopicArn ?? '', publicationOf(form, call)),
      }),
      GetTopicAttributes: ({ TopicArn = '' }) => ({
        Attributes: { entry: { key: 'SubscriptionsConfirmed', value: this.topic(TopicArn).subscriptions.size } },
      }),
      PublishBatch: (form, call) => {
        const { arn, largest } = this.topic(form.TopicArn ?? '');
        const entries = itemsIn(form, 'PublishBatchRequestEntries.member');
        const messages = entries.map((entry) => publicationOf(entry, call));
        checkBatch(messages, largest);
        const ids = messages.map((message) => this.publish(call.caller, arn, message));
        return { Successful: ids.map((MessageId, index) => ({ Id: entries[index]?.Id, MessageId })), Failed: [] };
      },
    });
  }
}

function publicationOf(form: Form, { hops }: Call): Publication {
  const attributes = itemsIn(form, 'MessageAttributes.entry').map((entry) => [
    entry.Name,
    { DataType: entry['Value.DataType'], StringValue: entry['Value.StringValue'] },
  ]);
  const { Message: body = '', Subject: subject, MessageGroupId: groupId } = form;
  return { body, subject, groupId, hops, attributes: Object.fromEntries(attributes) };
}
