import { DeleteObjectCommand, ListObjectsV2Command, type S3Client } from '@aws-sdk/client-s3';
import type { ObjectPage, Store } from '../backfill/ports.ts';
import { readJsonObject, writeJsonObject } from './json-object.ts';
import { s3Client } from './s3-client.ts';

export function s3Store(bucket: string): Store {
  return {
    async *list(prefix) {
      for (let after: string | undefined, isLast = false; !isLast;) {
        const page = await listObjects(s3Client(), bucket, prefix, after);
        yield* page.objects;
        after = page.objects.at(-1)?.key;
        isLast = page.isLast;
      }
    },
    read: (key) => readJsonObject(bucket, key),
    write: (key, value) => writeJsonObject(bucket, key, value),
    async remove(key, etag) {
      try {
        await s3Client().send(new DeleteObjectCommand({ Bucket: bucket, Key: key, IfMatch: etag }));
      } catch (error) {
        // It is gone already, is being written, or has been written anew.
        const status = (error as { $metadata?: { httpStatusCode?: number } }).$metadata?.httpStatusCode;
        if (status !== 404 && status !== 409 && status !== 412) throw error;
      }
    },
  };
}

/** A page that is not the last holds at least one object, so that its last key is enough to go on from. */
export async function listObjects(
  client: S3Client,
  bucket: string,
  prefix: string,
  after: string | undefined,
): Promise<ObjectPage> {
  const query = { Bucket: bucket, Prefix: prefix, StartAfter: after };
  let page = await client.send(new ListObjectsV2Command(query));
  // A run of delete markers can fill a whole page.
  while (page.IsTruncated && !page.Contents?.length) {
    page = await client.send(new ListObjectsV2Command({ ...query, ContinuationToken: page.NextContinuationToken }));
  }
  const objects = (page.Contents ?? []).map(({ Key = '', Size = 0, ETag = '', LastModified }) => ({
    key: Key,
    size: Size,
    etag: ETag,
    lastModified: LastModified?.getTime() ?? 0,
  }));
  return { objects, isLast: !page.IsTruncated };
}
