import { GetObjectCommand, NoSuchKey, PutObjectCommand, S3ServiceException } from '@aws-sdk/client-s3';
import type { StateStorage } from '../alerts/state.ts';
import { STORE_PREFIX } from '../config/store-layout.ts';
import { s3Client } from './s3-client.ts';

/** The object has changed, is being changed, or has been deleted. */
const LOST_RACE: readonly string[] = ['PreconditionFailed', 'ConditionalRequestConflict', 'NoSuchKey'];

/** An object for each alert, changed by conditional writes. */
export function alertStates(bucket: string): StateStorage {
  const place = (name: string): { Bucket: string; Key: string } => ({
    Bucket: bucket,
    Key: `${STORE_PREFIX.alerts}${name}.json`,
  });
  return {
    async read(name) {
      try {
        const { Body, ETag: version = '' } = await s3Client().send(new GetObjectCommand(place(name)));
        return { value: JSON.parse((await Body?.transformToString()) ?? ''), version };
      } catch (error) {
        if (error instanceof NoSuchKey) return undefined;
        throw error;
      }
    },
    async replace(name, version, value) {
      const condition = version === undefined ? { IfNoneMatch: '*' } : { IfMatch: version };
      try {
        await s3Client().send(
          new PutObjectCommand({
            ...place(name),
            ...condition,
            Body: JSON.stringify(value),
            ContentType: 'application/json',
          }),
        );
        return true;
      } catch (error) {
        if (error instanceof S3ServiceException && LOST_RACE.includes(error.name)) return false;
        throw error;
      }
    },
  };
}
