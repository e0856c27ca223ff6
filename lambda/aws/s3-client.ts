import { S3Client, type S3ClientConfig } from '@aws-sdk/client-s3';
import { type S3Reach, TIME_OUTS } from './s3-download.ts';

const clients = new Map<string, S3Client>();

/** One client for each region and role, kept so that connections and credentials are reused. */
export function s3Client({ region, role }: S3Reach = {}): S3Client {
  return clients.getOrInsertComputed(
    `${region} ${role}`,
    () =>
      new S3Client({
        region,
        followRegionRedirects: true,
        // As for plain reads: TLS and the length guard a download, and the SDK computes S3's CRC-64 in JavaScript.
        responseChecksumValidation: 'WHEN_REQUIRED',
        requestHandler: TIME_OUTS,
        credentials: role ? assumed(role) : undefined,
      }),
  );
}

function assumed(role: string): S3ClientConfig['credentials'] {
  return async () => {
    const { AssumeRoleCommand, STSClient } = await import('@aws-sdk/client-sts');
    const { Credentials } = await new STSClient().send(
      new AssumeRoleCommand({ RoleArn: role, RoleSessionName: 'logferry' }),
    );
    return {
      accessKeyId: Credentials?.AccessKeyId ?? '',
      secretAccessKey: Credentials?.SecretAccessKey ?? '',
      sessionToken: Credentials?.SessionToken,
      expiration: Credentials?.Expiration,
    };
  };
}
