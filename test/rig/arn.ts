import { REGION } from './environment.ts';

export const DEFAULT_ACCOUNT = '111111111111';

export function regionalArn(service: string, account: string, resource: string): string {
  return `arn:aws:${service}:${REGION}:${account}:${resource}`;
}

export function bucketArn(bucket: string): string {
  return `arn:aws:s3:::${bucket}`;
}

export function accountOf(arn: string): string {
  return arn.split(':')[4] ?? '';
}

export function serviceOf(arn: string): string {
  return arn.split(':')[2] ?? '';
}
