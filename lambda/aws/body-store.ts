import { HeadObjectCommand, PutObjectCommand } from '@aws-sdk/client-s3';
import type { BodyStore } from '../collector/collect.ts';
import { s3Client } from './s3-client.ts';

/** The name holds the format: another way of digesting needs another name. */
const DIGEST = 'content-sha256';

export function bodyStore(bucket: string): BodyStore {
  return {
    bucket,
    async putOnce(key, body, digest) {
      const address = { Bucket: bucket, Key: key };
      try {
        const Metadata = { [DIGEST]: digest };
        await s3Client().send(new PutObjectCommand({ ...address, Body: body, Metadata, IfNoneMatch: '*' }));
        return { digest, size: body.length, existed: false };
      } catch (error) {
        if ((error as Error).name !== 'PreconditionFailed') throw error;
      }
      const { Metadata, ContentLength = 0 } = await s3Client().send(new HeadObjectCommand(address));
      return { digest: Metadata?.[DIGEST] ?? '', size: ContentLength, existed: true };
    },
  };
}
