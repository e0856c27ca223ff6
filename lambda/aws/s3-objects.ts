import type { Readable } from 'node:stream';
import { GetObjectCommand, type GetObjectCommandOutput, type S3Client } from '@aws-sdk/client-s3';
import type { Chunks } from '../bytes/chunks.ts';
import { UnreadableError } from '../bytes/unreadable.ts';
import type { ObjectAddress, OpenObject } from '../consumer/ports.ts';

/** Starts reading an object. Further reads are pinned to the version that the first one found. */
export async function openObject(client: S3Client, address: ObjectAddress): Promise<OpenObject> {
  const first = await get(client, address);
  const size = first.ContentLength ?? 0;
  const etag = first.ETag?.replaceAll('"', '');
  // An object from before its bucket kept versions has the version "null", which an overwrite can have too.
  const versionId = first.VersionId === 'null' ? undefined : first.VersionId;
  let unread: GetObjectCommandOutput | undefined = first;

  async function* read(start: number, end: number): Chunks {
    const last = Math.min(end, size) - 1;
    let reply = unread;
    unread = undefined;
    if (!reply || start > 0 || end < size) {
      (reply?.Body as Readable | undefined)?.destroy();
      if (start > last) return;
      reply = await get(client, { ...address, etag, versionId }, `bytes=${start}-${last}`);
    }
    let length = 0;
    for await (const chunk of reply.Body as Readable) {
      length += chunk.length;
      yield chunk;
    }
    if (start + length <= last) throw new Error(`the download ended after ${length} of ${last + 1 - start} bytes`);
  }
  return { size, etag, versionId, lastModified: first.LastModified?.getTime() ?? 0, read };
}

async function get(client: S3Client, address: ObjectAddress, range?: string): Promise<GetObjectCommandOutput> {
  const { bucket, key, etag, versionId } = address;
  const ifMatch = etag && `"${etag.replaceAll('"', '')}"`;
  try {
    const reply = await client.send(
      new GetObjectCommand({ Bucket: bucket, Key: key, VersionId: versionId, IfMatch: ifMatch, Range: range }),
    );
    // An error that comes before reading starts would end the process. The stream keeps it for its reader.
    (reply.Body as Readable).on('error', () => {});
    return reply;
  } catch (error) {
    const { name, $metadata } = error as Error & { $metadata?: { httpStatusCode?: number } };
    if (name === 'InvalidObjectState')
      throw new UnreadableError('object_archived', 'the object is archived; restore it first');
    if ($metadata?.httpStatusCode === 404) throw new UnreadableError('object_missing', 'the object no longer exists');
    if ($metadata?.httpStatusCode === 412) {
      throw new UnreadableError('object_replaced', 'the object was overwritten before this version had been read');
    }
    throw error;
  }
}
