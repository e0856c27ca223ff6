import type { SQSBatchResponse, SQSRecord } from 'aws-lambda';
import { accountOf } from '../arn.ts';
import type { Cloud } from '../cloud.ts';
import { REGION } from '../environment.ts';
import { roleIdentity, TO_DECRYPT } from '../iam/iam.ts';
import type { Queue, Receipt } from '../services/queue.ts';
import type { Invocation, LambdaFunction } from './function.ts';

const LARGEST_BATCH_BYTES = 6 * 2 ** 20;
const RECORD_OVERHEAD = 1000;

export interface MappingSettings {
  readonly queue: Queue;
  readonly target: LambdaFunction;
  readonly batchSize: number;
  readonly maxConcurrency: number | undefined;
  readonly partialResponses: boolean;
}

/** An SQS event source mapping. A batch is whatever is visible: the batching window is not waited out. */
export class QueueMapping {
  readonly settings: MappingSettings;
  /** Turn it off to let messages gather. */
  enabled = true;
  readonly #cloud: Cloud;
  #running = 0;

  constructor(cloud: Cloud, settings: MappingSettings) {
    const { queue, target } = settings;
    const role = roleIdentity(target.settings.role);
    cloud.iam.require(role, 'sqs:ReceiveMessage', queue.arn, { keyActions: TO_DECRYPT });
    for (const action of ['sqs:DeleteMessage', 'sqs:GetQueueAttributes']) cloud.iam.require(role, action, queue.arn);
    if (Number(queue.stored.attributes.VisibilityTimeout) * 1000 < target.settings.timeoutMs) {
      throw new Error("The queue's visibility timeout is shorter than the function's timeout");
    }
    this.#cloud = cloud;
    this.settings = settings;
  }

  get waitMs(): number {
    if (this.#running > 0) return 0;
    return this.enabled ? this.settings.queue.waitMs : Infinity;
  }

  poll(): void {
    while (this.enabled && this.settings.target.hasRoom(this.settings.maxConcurrency)) {
      const batch = this.#gather();
      if (batch.length === 0) return;
      this.#running++;
      void this.#run(batch).finally(() => this.#running--);
    }
  }

  #gather(): Receipt[] {
    const { queue, batchSize } = this.settings;
    const room = LARGEST_BATCH_BYTES - Number(queue.stored.attributes.MaximumMessageSize);
    const batch: Receipt[] = [];
    for (let bytes = 0; batch.length < batchSize && bytes < room;) {
      const receipt = queue.receive();
      if (!receipt) break;
      batch.push(receipt);
      bytes += receipt.message.body.length + RECORD_OVERHEAD;
    }
    return batch;
  }

  async #run(batch: Receipt[]): Promise<void> {
    const { queue, target } = this.settings;
    const hops = Math.max(...batch.map(({ message }) => message.hops ?? 0));
    const invocation = await target.invoke({ Records: batch.map((receipt) => this.#record(receipt)) }, hops);
    for (const { handle } of this.#succeeded(batch, invocation)) queue.stored.deleteMessage(handle);
  }

  /** Every message that is not listed is deleted, but an error or a list that makes no sense fails them all. */
  #succeeded(batch: Receipt[], { result, error }: Invocation): Receipt[] {
    if (error) return [];
    if (!this.settings.partialResponses) return batch;
    const failed = new Set(
      (result as SQSBatchResponse | undefined)?.batchItemFailures?.map((item) => item.itemIdentifier),
    );
    const others = batch.filter(({ message }) => !failed.has(message.messageId));
    return others.length + failed.size === batch.length ? others : [];
  }

  #record({ handle, message }: Receipt): SQSRecord {
    const { arn } = this.settings.queue;
    const { skippedMs } = this.#cloud.clock;
    const attributes = Object.entries(message.messageAttributes).map(([name, { DataType, StringValue }]) => [
      name,
      { dataType: DataType, stringValue: StringValue },
    ]);
    return {
      messageId: message.messageId,
      receiptHandle: handle,
      body: message.body,
      md5OfBody: message.md5OfBody,
      attributes: {
        ApproximateReceiveCount: String(message.approximateReceiveCount),
        SentTimestamp: String(message.sentTimestamp + skippedMs),
        ApproximateFirstReceiveTimestamp: String((message.approximateFirstReceiveTimestamp ?? 0) + skippedMs),
        SenderId: accountOf(arn),
        MessageGroupId: message.messageGroupId,
      },
      messageAttributes: Object.fromEntries(attributes),
      eventSource: 'aws:sqs',
      eventSourceARN: arn,
      awsRegion: REGION,
    };
  }
}
