import { createHash, randomUUID } from 'node:crypto';
import { COLLECTED_PREFIX } from '../config/store-layout.ts';
import type { Queue } from '../consumer/ports.ts';
import { MESSAGE_VERSION } from '../envelope/queue-message.ts';
import { inspectBody } from './body.ts';
import { Refusal } from './refusal.ts';
import type { Senders } from './senders.ts';

const ROUTE = /^\/+v1\/logs\/([a-z0-9][\w.-]{0,99})\/?$/i;

export interface Request {
  readonly method: string;
  readonly path: string;
  /** With names in lower case. */
  readonly headers: Readonly<Record<string, string | undefined>>;
  readonly body: Buffer;
}

export interface Reply {
  readonly statusCode: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
}

export interface BodyStore {
  readonly bucket: string;
  /** Never overwrites. Returns what stands under the key, and whether it stood there before. */
  putOnce(key: string, body: Buffer, digest: string): Promise<{ digest: string; size: number; existed: boolean }>;
}

export interface Collector {
  readonly senders: Pick<Senders, 'admit'>;
  readonly store: BodyStore;
  readonly queue: Pick<Queue, 'send'>;
  warn(message: string, details: Record<string, string>): void;
}

/** Answers a request, and never throws. 202 means that the body is stored and queued. */
export async function collect(collector: Collector, request: Request): Promise<Reply> {
  try {
    return reply(202, await accept(collector, request));
  } catch (error) {
    if (error instanceof Refusal) return reply(error.status, { error: error.message }, error.headers);
    collector.warn('could not queue a request', { reason: (error as Error).message });
    return reply(503, { error: 'the logs may not have been queued: send them again' }, { 'retry-after': '5' });
  }
}

/**
 * A body becomes an object that is written once. Ids come from an object's key, ETag and time, so however often it is
 * queued, its events are indexed once.
 */
async function accept({ senders, store, queue }: Collector, request: Request): Promise<{ repeated: boolean }> {
  const { method, path, headers, body } = request;
  const project = ROUTE.exec(path)?.[1];
  if (!project) throw new Refusal(404, 'post to /v1/logs/PROJECT, a name of letters, digits, dots and hyphens');
  if (method !== 'POST') throw new Refusal(405, 'use POST', { allow: 'POST' });
  const sender = await senders.admit(headers.authorization, project);
  if (body.length === 0) return { repeated: false };
  const digest = await inspectBody(body, headers['content-encoding']);

  const name = createHash('sha256').update(`${sender}\n${headers['idempotency-key'] || randomUUID()}`);
  const key = `${COLLECTED_PREFIX}${project}/${name.digest('hex').slice(0, 32)}`;
  const stored = await store.putOnce(key, body, digest);
  if (stored.digest !== digest) {
    throw new Refusal(422, 'this Idempotency-Key was used for another body: give each batch a key of its own');
  }
  // Also for a repeat, since the first try may have failed between the two steps.
  await queue.send([{ logferry: MESSAGE_VERSION, type: 'object', bucket: store.bucket, key, size: stored.size }]);
  return { repeated: stored.existed };
}

function reply(statusCode: number, body: object, headers: Reply['headers'] = {}): Reply {
  return { statusCode, headers: { 'content-type': 'application/json', ...headers }, body: `${JSON.stringify(body)}\n` };
}
