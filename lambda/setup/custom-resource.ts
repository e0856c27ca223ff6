import { setTimeout as sleep } from 'node:timers/promises';
import type { CloudFormationCustomResourceEvent } from 'aws-lambda';

export type ResourceEvent = CloudFormationCustomResourceEvent;

export interface ResourceResult {
  /** If an update changes it, CloudFormation later asks for the old one to be deleted. */
  readonly physicalId?: string;
  readonly data?: Readonly<Record<string, string>>;
  /** Another invocation has taken over, and will answer. */
  readonly handedOver?: boolean;
}

const TIME_TO_ANSWER_MS = 10_000;
const MOST_TRIES = 4;
/** The whole answer may hold 4,096 bytes. */
const LONGEST_REASON = 1000;

/** Does the work of a custom resource and tells CloudFormation, which would otherwise wait for an hour. */
export async function answer(
  event: ResourceEvent,
  remainingMs: number,
  work: () => Promise<ResourceResult | undefined>,
): Promise<void> {
  const { promise: outOfTime, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => reject(new Error('the function ran out of time')), remainingMs - TIME_TO_ANSWER_MS);
  let result: ResourceResult | undefined;
  let failure: string | undefined;
  try {
    result = await Promise.race([work(), outOfTime]);
  } catch (error) {
    failure = String((error as Error).message).slice(0, LONGEST_REASON);
  } finally {
    clearTimeout(timer);
  }
  if (result?.handedOver) return;
  const { StackId, RequestId, LogicalResourceId } = event;
  await put(event.ResponseURL, {
    Status: failure === undefined ? 'SUCCESS' : 'FAILED',
    Reason: failure,
    PhysicalResourceId:
      result?.physicalId ?? ('PhysicalResourceId' in event ? event.PhysicalResourceId : LogicalResourceId),
    Data: result?.data,
    StackId,
    RequestId,
    LogicalResourceId,
  });
}

async function put(url: string, reply: object): Promise<void> {
  // As bytes, so that no content type is sent: the URL is signed without one.
  const body = Buffer.from(JSON.stringify(reply));
  for (let tries = 1; tries <= MOST_TRIES; tries++) {
    const response = await fetch(url, { method: 'PUT', body }).catch(() => undefined);
    if (response?.ok) return;
    await sleep(250 * tries);
  }
  throw new Error('CloudFormation could not be answered; in a VPC, that takes a route to S3');
}
