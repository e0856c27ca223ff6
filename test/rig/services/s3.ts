import { text } from 'node:stream/consumers';
import { bucketArn, DEFAULT_ACCOUNT } from '../arn.ts';
import type { Cloud } from '../cloud.ts';
import { type Api, AwsError, type Call, xml } from '../gateway/protocols.ts';
import { TO_DECRYPT, TO_ENCRYPT } from '../iam/iam.ts';
import { BucketNotifications } from './s3-notifications.ts';

const PLAIN_PARAMETERS =
  /^(x-id|versionId|uploads|uploadId|partNumber|list-type|prefix|delimiter|max-keys|continuation-token|start-after|encoding-type)$/;

/** fauxqs's S3 behind IAM. */
export class S3 {
  readonly notifications: BucketNotifications;
  readonly #cloud: Cloud;

  constructor(cloud: Cloud) {
    this.#cloud = cloud;
    this.notifications = new BucketNotifications(cloud);
    cloud.fauxqs.s3Store.notificationDispatcher = {
      validateConfiguration() {},
      notify: ({ bucket, key, eventName }) => {
        const object = cloud.fauxqs.s3Store.peekObject(bucket, key);
        if (!object) return;
        object.lastModified = new Date(cloud.clock.now());
        this.notifications.announce({
          bucket,
          key,
          eventName,
          size: object.contentLength,
          etag: object.etag.slice(1, -1),
        });
      },
    };
  }

  createBucket(name: string, account = DEFAULT_ACCOUNT): void {
    const { fauxqs, iam } = this.#cloud;
    fauxqs.s3Store.createBucket(name);
    // With any configuration at all, fauxqs tells the dispatcher of every write.
    fauxqs.s3Store.putBucketNotificationConfiguration(name, { queueConfigurations: [], topicConfigurations: [] });
    iam.owners.set(bucketArn(name), account);
  }

  put(bucket: string, key: string, body: Buffer | string): void {
    this.#cloud.fauxqs.s3Store.putObject(bucket, key, Buffer.from(body));
  }

  get(bucket: string, key: string): Buffer {
    return this.#cloud.fauxqs.s3Store.getObject(bucket, key).body;
  }

  keys(bucket: string, prefix = ''): string[] {
    return this.#cloud.fauxqs.s3Store.listObjects(bucket, { prefix, maxKeys: Infinity }).objects.map(({ key }) => key);
  }

  api(): Api {
    return {
      serve: (call) => this.#serve(call),
      fail: (response, { status, code, message }) =>
        response.writeHead(status).end(xml({ Error: { Code: code, Message: message } })),
    };
  }

  async #serve(call: Call): Promise<void> {
    const { request, response } = call;
    const { app, s3Store } = this.#cloud.fauxqs;
    const [, bucket = '', path = '', search] = /^\/([^/?]*)\/?([^?]*)(.*)$/.exec(request.url ?? '') ?? [];
    const query = new URLSearchParams(search);
    if (!s3Store.hasBucket(bucket)) throw new AwsError('NoSuchBucket', `There is no bucket ${bucket}`, 404);
    if (query.has('notification')) return this.#serveNotifications(call, bucket);
    const key = decodeURIComponent(path);
    this.#authorize(call, bucket, key, query);
    const [wanted, etag] = [request.headers['if-match'], s3Store.peekObject(bucket, key)?.etag];
    // fauxqs honours this header on every request but a delete.
    if (request.method === 'DELETE' && wanted && etag && wanted.replaceAll('"', '') !== etag.slice(1, -1)) {
      throw new AwsError('PreconditionFailed', 'The object has changed', 412);
    }
    app.routing(request, response);
  }

  async #serveNotifications({ caller, request, response }: Call, bucket: string): Promise<void> {
    const reads = request.method === 'GET';
    this.#cloud.iam.require(caller, reads ? 's3:GetBucketNotification' : 's3:PutBucketNotification', bucketArn(bucket));
    if (!reads) this.notifications.put(bucket, await text(request));
    response.end(reads ? this.notifications.get(bucket).xml : undefined);
  }

  #authorize({ caller, request }: Call, bucket: string, key: string, query: URLSearchParams): void {
    const { iam, fauxqs } = this.#cloud;
    const holder = bucketArn(bucket);
    const reads = request.method === 'GET' || request.method === 'HEAD';
    const plain =
      [...query.keys()].every((name) => PLAIN_PARAMETERS.test(name)) && !request.headers['x-amz-copy-source'];
    if (!plain || !(key || reads)) throw new Error(`The rig does not model S3's ${request.method} ${request.url}`);

    const need = (action: string, keyActions: readonly string[] = []): void =>
      iam.require(caller, action, `${holder}/${key}`, { holder, keyActions });
    if (!key) {
      iam.require(caller, 's3:ListBucket', holder, { context: { 's3:prefix': query.get('prefix') ?? undefined } });
    } else if (request.method === 'DELETE') {
      need(query.has('uploadId') ? 's3:AbortMultipartUpload' : 's3:DeleteObject');
    } else if (!reads) {
      need('s3:PutObject', query.has('uploadId') ? TO_ENCRYPT : ['kms:GenerateDataKey']);
    } else {
      need(query.has('versionId') ? 's3:GetObjectVersion' : 's3:GetObject', TO_DECRYPT);
      // Only a caller who may list the bucket is told that a key is missing.
      if (!fauxqs.s3Store.peekObject(bucket, key))
        iam.require(caller, 's3:ListBucket', holder, { context: { 's3:prefix': key } });
    }
  }
}
