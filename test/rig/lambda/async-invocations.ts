import { randomUUID } from 'node:crypto';
import { serviceOf } from '../arn.ts';
import type { Cloud } from '../cloud.ts';
import { AwsError } from '../gateway/protocols.ts';
import { roleIdentity } from '../iam/iam.ts';
import type { Message } from '../services/queue.ts';
import type { Invocation, LambdaFunction } from './function.ts';

const LARGEST_EVENT = 2 ** 20;
const MINUTE_MS = 60_000;

export interface AsyncSettings {
  readonly retries?: number | undefined;
  readonly onFailure?: string | undefined;
}

interface Waiting {
  readonly target: LambdaFunction;
  readonly message: Message;
  readonly attempt: number;
  readonly due: number;
}

/** Lambda's own queue: a failed event is tried again after one minute and after two, then goes to the destination. */
export class AsyncInvocations {
  readonly #cloud: Cloud;
  readonly #waiting = new Set<Waiting>();
  #running = 0;

  constructor(cloud: Cloud) {
    this.#cloud = cloud;
  }

  get waitMs(): number {
    if (this.#running > 0) return 0;
    const now = this.#cloud.clock.now();
    return [...this.#waiting].reduce((least, { due }) => Math.min(least, Math.max(0, due - now)), Infinity);
  }

  add(target: LambdaFunction, message: Message): void {
    if (Buffer.byteLength(message.body) > LARGEST_EVENT) {
      throw new AwsError('RequestTooLargeException', `An event must be at most ${LARGEST_EVENT} bytes`, 413);
    }
    this.#waiting.add({ target, message, attempt: 1, due: 0 });
  }

  poll(): void {
    for (const waiting of this.#waiting) {
      if (waiting.due > this.#cloud.clock.now() || !waiting.target.hasRoom()) continue;
      this.#waiting.delete(waiting);
      this.#running++;
      this.#run(waiting)
        .catch((error: Error) => this.#cloud.report(error.message))
        .finally(() => this.#running--);
    }
  }

  async #run(waiting: Waiting): Promise<void> {
    const { target, message, attempt } = waiting;
    const invocation = await target.invoke(JSON.parse(message.body || '{}'), message.hops);
    if (!invocation.error) return;
    if (attempt > (target.asyncSettings.retries ?? 2)) return this.#giveUp(waiting, invocation);
    this.#waiting.add({ ...waiting, attempt: attempt + 1, due: this.#cloud.clock.now() + attempt * MINUTE_MS });
  }

  #giveUp({ target, attempt }: Waiting, { event, error }: Invocation): void {
    const { arn, name, role } = target.settings;
    const { onFailure } = target.asyncSettings;
    if (!onFailure) throw new Error(`Lambda discarded an event that ${name} failed on: ${error?.errorMessage}`);
    const timestamp = new Date(this.#cloud.clock.now()).toISOString();
    const requestId = randomUUID();
    const body = JSON.stringify({
      version: '1.0',
      timestamp,
      requestContext: {
        requestId,
        functionArn: `${arn}:$LATEST`,
        condition: 'RetriesExhausted',
        approximateInvokeCount: attempt,
      },
      requestPayload: event,
      responseContext: { statusCode: 200, executedVersion: '$LATEST', functionError: 'Unhandled' },
      responsePayload: error,
    });
    const sender = roleIdentity(role);
    if (serviceOf(onFailure) !== 's3') {
      this.#cloud.deliver(sender, onFailure, { body });
      return;
    }
    const day = timestamp.slice(0, 10).replaceAll('-', '/');
    const key = `aws/lambda/async/${name}/${day}/${timestamp.slice(0, 19).replaceAll(':', '.')}-${requestId}`;
    const { iam, s3 } = this.#cloud;
    iam.require(sender, 's3:ListBucket', onFailure);
    iam.require(sender, 's3:PutObject', `${onFailure}/${key}`, {
      holder: onFailure,
      keyActions: ['kms:GenerateDataKey'],
    });
    s3.put(onFailure.replace(/.*:/, ''), key, body);
  }
}
