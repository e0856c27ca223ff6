import { GetObjectCommand, NoSuchKey, PutObjectCommand } from '@aws-sdk/client-s3';
import { s3Client } from './s3-client.ts';

/** Undefined if there is no such object. */
export async function readJsonObject(bucket: string, key: string, region?: string): Promise<unknown> {
  try {
    const { Body } = await s3Client({ region }).send(new GetObjectCommand({ Bucket: bucket, Key: key }));
    return JSON.parse((await Body?.transformToString()) ?? '');
  } catch (error) {
    if (error instanceof NoSuchKey) return undefined;
    throw error;
  }
}

export function writeJsonObject(bucket: string, key: string, value: unknown): Promise<void> {
  return writeObject(bucket, key, JSON.stringify(value), 'application/json');
}

export async function writeObject(bucket: string, key: string, body: Buffer | string, type: string): Promise<void> {
  await s3Client().send(new PutObjectCommand({ Bucket: bucket, Key: key, Body: body, ContentType: type }));
}
