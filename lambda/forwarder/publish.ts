import { createHash } from 'node:crypto';
import { STORE_PREFIX } from '../config/store-layout.ts';
import { MESSAGE_VERSION, messageBody, messageGroupOf } from '../envelope/queue-message.ts';
import type { Tags } from '../subscriber/selection.ts';

/** The default limit of SNS. */
const LARGEST_BODY_BYTES = 256 * 1024;

/** Where payloads leave for the pipeline. */
export interface Outlet {
  readonly storeBucket: string;
  /** `tenant` is the message group, by which SQS keeps a flood from one sender from starving the others. */
  publish(body: string, tenant: string): Promise<void>;
  store(key: string, bytes: Buffer): Promise<void>;
}

export interface Payload {
  /** Base64 of gzip, as CloudWatch delivers it. */
  readonly data: string;
  readonly owner: string;
  readonly region: string;
  readonly logGroup: string;
  readonly labels?: Tags | undefined;
}

/** Publishes one payload as it is, or a pointer to it if it is too big. */
export async function publishPayload(outlet: Outlet, payload: Payload): Promise<void> {
  const { data, owner, region, logGroup, labels } = payload;
  const tenant = messageGroupOf(`${owner} ${region} ${logGroup}`);
  const common = { logferry: MESSAGE_VERSION, region, labels } as const;
  const body = messageBody({ ...common, type: 'payload', data });
  if (Buffer.byteLength(body) <= LARGEST_BODY_BYTES) return outlet.publish(body, tenant);
  // Named by content, so that a retry stores nothing new.
  const key = `${STORE_PREFIX.payloads}${createHash('sha256').update(data).digest('hex')}.gz`;
  await outlet.store(key, Buffer.from(data, 'base64'));
  await outlet.publish(messageBody({ ...common, type: 'pointer', bucket: outlet.storeBucket, key }), tenant);
}
