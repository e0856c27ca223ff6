import type { Refusal } from '../bulk/batch.ts';
import { collect } from '../bytes/chunks.ts';
import { UnreadableError } from '../bytes/unreadable.ts';
import type { Cursor, ObjectMessage, PayloadMessage, PointerMessage, QueueMessage } from '../envelope/queue-message.ts';
import type { Job, ObjectInput, PayloadInput } from '../pipeline/job.ts';
import { MAX_PAYLOAD_BYTES } from '../records/cloudwatch-payload.ts';
import { openPayload } from '../records/open-payload.ts';
import { originInKey } from '../records/source.ts';
import type { Parking } from './parked-record.ts';
import type { Objects, OpenObject, Queue } from './ports.ts';

const LARGE_OBJECT_BYTES = 2 ** 20;

export interface JobServices {
  readonly objects: Objects;
  readonly queue: Queue;
  park(parking: Parking): Promise<void>;
}

/** The work that one of logferry's messages asks for. */
export class MessageJob implements Job {
  readonly large: boolean;
  readonly remote: boolean;
  /** What to queue to have the work done by someone else. Once an object is open, it names the version. */
  message: QueueMessage;
  /** Where the input came from, as far as is known yet. Never any of its content. */
  source: string;
  /** Its payload, if that was inflated ahead of its turn. It serves only once, since reading writes over it. */
  inflated: { readonly gzipped: Buffer; readonly json: Buffer } | undefined = undefined;
  private readonly services: JobServices;
  private fetched: PayloadMessage | undefined;

  constructor(message: QueueMessage, services: JobServices) {
    this.message = message;
    this.services = services;
    this.source = message.type === 'payload' ? 'queue' : `s3://${message.bucket}/${message.key}`;
    this.remote = message.type === 'object';
    this.large = message.type === 'object' && (message.size ?? 0) > LARGE_OBJECT_BYTES;
  }

  get atHand(): boolean {
    return this.inflated !== undefined;
  }

  /** Where an object is picked up, if not at its start. */
  get from(): Cursor | undefined {
    return this.message.type === 'object' ? this.message.from : undefined;
  }

  async open(): Promise<ObjectInput | PayloadInput> {
    const { message, inflated } = this;
    if (message.type === 'object') return this.openObject(message);
    const { data, region, labels } = message.type === 'pointer' ? await this.fetchPayload(message) : message;
    this.inflated = undefined;
    const payload = openPayload(inflated?.gzipped ?? Buffer.from(data, 'base64'), inflated?.json);
    this.source = payload.logGroup;
    return { payload, route: { region, labels } };
  }

  setAside(documents: readonly Refusal[]): Promise<void> {
    const [{ type, position }] = documents as [Refusal];
    return this.park({ cause: 'refused', reason: `the cluster refused the document (${type})`, position, documents });
  }

  park(details: Omit<Parking, 'source' | 'body'>): Promise<void> {
    return this.services.park({ ...details, source: this.source, body: JSON.stringify(this.fetched ?? this.message) });
  }

  private async fetchPayload({ bucket, key, ...rest }: PointerMessage): Promise<PayloadMessage> {
    const object = await this.services.objects.open({ bucket, key, region: rest.region });
    // One byte more than any payload may inflate to is enough to refuse it by.
    const gzipped = await collect(object.read(0, Math.min(object.size, MAX_PAYLOAD_BYTES + 1)));
    this.fetched = { ...rest, type: 'payload', data: gzipped.toString('base64') };
    return this.fetched;
  }

  private async openObject({ otherKey, ...asked }: ObjectMessage): Promise<ObjectInput> {
    const { objects, queue } = this.services;
    let { key } = asked;
    let bytes: OpenObject;
    try {
      bytes = await objects.open(asked);
    } catch (error) {
      // Without the right to list a key, S3 says that a missing one is forbidden.
      if (otherKey === undefined || !(error instanceof UnreadableError || (error as Error).name === 'AccessDenied'))
        throw error;
      key = otherKey;
      bytes = await objects.open({ ...asked, key }).catch((second: unknown) => {
        throw second instanceof UnreadableError ? error : second;
      });
    }

    const { bucket, from, until } = asked;
    const { etag, versionId, size } = bytes;
    const message: ObjectMessage = { ...asked, key, etag, versionId, size };
    const { account, region = asked.region } = originInKey(key);
    this.message = message;
    this.source = `s3://${bucket}/${key}`;
    return {
      source: { identity: JSON.stringify(['s3', bucket, key, versionId ?? etag]), account, region, bucket, key },
      sourceTime: bytes.lastModified,
      bytes,
      from,
      until,
      shareOut: (shares) => queue.send(shares.map((share) => ({ ...message, ...share }))),
    };
  }
}
