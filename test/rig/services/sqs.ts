import { regionalArn } from '../arn.ts';
import type { Cloud } from '../cloud.ts';
import { type Api, AwsError, type Call, jsonApi } from '../gateway/protocols.ts';
import { TO_DECRYPT, TO_ENCRYPT } from '../iam/iam.ts';
import type { Principal } from '../iam/policy.ts';
import type { MessageAttributeValue } from './fauxqs.ts';
import { type Message, Queue, sizeOf } from './queue.ts';

const LARGEST_BATCH = 2 ** 20;
const LEFT_TO_FAUXQS = [
  'ReceiveMessage',
  'DeleteMessage',
  'DeleteMessageBatch',
  'ChangeMessageVisibility',
  'ChangeMessageVisibilityBatch',
  'GetQueueAttributes',
  'PurgeQueue',
  'StartMessageMoveTask',
  'ListMessageMoveTasks',
];

interface Addressed {
  readonly QueueUrl?: string;
  readonly SourceArn?: string;
}

interface Entry {
  readonly Id?: string;
  readonly MessageBody: string;
  readonly MessageAttributes?: Record<string, MessageAttributeValue>;
  readonly MessageGroupId?: string;
  readonly DelaySeconds?: number;
}

export class Sqs {
  readonly #cloud: Cloud;
  readonly #queues = new Map<string, Queue>();

  constructor(cloud: Cloud) {
    this.#cloud = cloud;
  }

  /** Creates the queue, or sets its attributes. */
  put(account: string, name: string, attributes: Record<string, string> = {}): Queue {
    const { clock, endpoint, fauxqs } = this.#cloud;
    const arn = regionalArn('sqs', account, name);
    const create = (): Queue =>
      new Queue(fauxqs.sqsStore.createQueue(name, `${endpoint}/${account}/${name}`, arn), fauxqs.sqsStore, clock);
    const queue = this.#queues.get(arn) ?? create();
    queue.stored.setAttributes(attributes);
    this.#queues.set(arn, queue);
    return queue;
  }

  remove({ arn, stored }: Queue): void {
    this.#queues.delete(arn);
    this.#cloud.fauxqs.sqsStore.deleteQueue(stored.url);
  }

  queue(arnOrUrl: string): Queue {
    const queue =
      this.#queues.get(arnOrUrl) ?? [...this.#queues.values()].find(({ stored }) => stored.url === arnOrUrl);
    if (!queue) throw new AwsError('QueueDoesNotExist', `There is no queue ${arnOrUrl}`);
    return queue;
  }

  send(sender: Principal, arn: string, message: Message): object {
    const queue = this.queue(arn);
    this.#cloud.iam.require(sender, 'sqs:SendMessage', queue.arn, { keyActions: TO_ENCRYPT });
    const { messageId, md5OfBody } = queue.send(message);
    return { MessageId: messageId, MD5OfMessageBody: md5OfBody };
  }

  api(): Api {
    const relayed = LEFT_TO_FAUXQS.map((name) => [
      name,
      (input: Addressed, call: Call) => this.#relay(name, input, call),
    ]);
    return jsonApi({
      ...Object.fromEntries(relayed),
      SendMessage: (input: Entry & { QueueUrl: string }, call) =>
        this.send(call.caller, input.QueueUrl, messageOf(input, call)),
      SendMessageBatch: ({ QueueUrl, Entries }: { QueueUrl: string; Entries: Entry[] }, call) => {
        const messages = Entries.map((entry) => messageOf(entry, call));
        checkBatch(messages, LARGEST_BATCH);
        const sent = messages.map((message) => this.send(call.caller, QueueUrl, message));
        return { Successful: sent.map((result, index) => ({ ...result, Id: Entries[index]?.Id })), Failed: [] };
      },
    });
  }

  async #relay(operation: string, input: Addressed, { caller }: Call): Promise<unknown> {
    const { arn } = this.queue(input.QueueUrl ?? input.SourceArn ?? '');
    const keyActions = operation === 'ReceiveMessage' ? TO_DECRYPT : [];
    this.#cloud.iam.require(caller, `sqs:${operation.replace(/Batch$/, '')}`, arn, { keyActions });
    const reply = await this.#cloud.fauxqs.app.inject({
      method: 'POST',
      url: '/',
      headers: { 'content-type': 'application/x-amz-json-1.0', 'x-amz-target': `AmazonSQS.${operation}` },
      payload: JSON.stringify(input),
    });
    const output = reply.json();
    if (reply.statusCode >= 300) throw new AwsError(output.__type, output.message, reply.statusCode);
    return output;
  }
}

/** The limits that SQS and SNS share. */
export function checkBatch(messages: readonly Message[], largest: number): void {
  if (messages.length === 0) throw new AwsError('EmptyBatchRequest', 'The batch has no entries');
  if (messages.length > 10) throw new AwsError('TooManyEntriesInBatchRequest', 'The batch has over 10 entries');
  if (messages.reduce((bytes, message) => bytes + sizeOf(message), 0) > largest) {
    throw new AwsError('BatchRequestTooLong', `The batch is over ${largest} bytes`);
  }
}

function messageOf(entry: Entry, { hops }: Call): Message {
  const {
    MessageBody: body,
    MessageAttributes: attributes,
    MessageGroupId: groupId,
    DelaySeconds: delaySeconds,
  } = entry;
  return { body, attributes, groupId, delaySeconds, hops };
}
