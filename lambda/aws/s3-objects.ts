import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import type { Chunks } from '../bytes/chunks.ts';
import type { ObjectAddress, OpenObject } from '../consumer/ports.ts';
import type { Download, S3Reach } from './s3-download.ts';
import { type PlainGet, plainGetter } from './s3-plain-get.ts';

const plainGetters = new Map<string, PlainGet>();

/** Starts reading an object. Further reads are pinned to the version that the first one found. */
export async function openObject(reach: S3Reach, address: ObjectAddress): Promise<OpenObject> {
  const first = await get(reach, address);
  const { length: size, lastModified } = first;
  const etag = first.etag?.replaceAll('"', '');
  // An object from before its bucket kept versions has the version "null", which an overwrite can have too.
  const versionId = first.versionId === 'null' ? undefined : first.versionId;
  let unread: Readable | undefined = first.body;

  async function* read(start: number, end: number): Chunks {
    const last = Math.min(end, size) - 1;
    let body = unread;
    unread = undefined;
    if (!body || start > 0 || end < size) {
      body?.destroy();
      if (start > last) return;
      ({ body } = await get(reach, { ...address, etag, versionId }, `bytes=${start}-${last}`));
    }
    const wanted = last + 1 - start;
    // A small object has arrived whole, and taking it at once costs far less than iterating.
    const isWhole =
      (body as IncomingMessage).complete && !body.destroyed && body.readableLength === wanted && wanted > 0;
    let length = 0;
    // With no size, `read` gives only the first piece. With the exact size, it does not free the connection.
    for await (const chunk of isWhole ? [body.read(wanted + 1)] : body) {
      length += chunk.length;
      yield chunk;
    }
    if (length < wanted) throw new Error(`the download ended after ${length} of ${wanted} bytes`);
  }
  return { size, etag, versionId, lastModified, read };
}

async function get(reach: S3Reach, address: ObjectAddress, range?: string): Promise<Download> {
  const { bucket, key, etag, versionId } = address;
  const request = { bucket, key, versionId, ifMatch: etag && `"${etag.replaceAll('"', '')}"`, range };
  const id = `${bucket} ${reach.region} ${reach.role}`;
  const plainGet = plainGetters.getOrInsertComputed(id, () => plainGetter(bucket, reach));
  return (await plainGet(request)) ?? (await import('./s3-sdk-get.ts')).sdkGet(reach, request);
}
