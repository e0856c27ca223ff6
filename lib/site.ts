import { Duration, Fn, RemovalPolicy, Stack } from 'aws-cdk-lib';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { BlockPublicAccess, Bucket, BucketEncryption, type BucketProps } from 'aws-cdk-lib/aws-s3';
import { Construct } from 'constructs';
import type { NetworkConfig } from '../lambda/config/deployment.ts';
import { STORE_PREFIX } from '../lambda/config/store-layout.ts';
import { customerKey } from './encryption.ts';
import { Functions } from './functions.ts';
import { acknowledge } from './grants.ts';
import { addOutputs } from './outputs.ts';

/** Well past the 14 days for which a pointer to a payload can wait in a queue. */
const PAYLOAD_LIFETIME: Duration = Duration.days(90);

/** What the parts of one stack share, be it the pipeline's or a source's. */
export interface Site {
  readonly key: IKey | undefined;
  readonly store: Bucket;
  readonly functions: Functions;
  /** Serves the stack's custom resources. */
  readonly setup: LambdaFunction;
}

export interface SiteOptions {
  readonly key: IKey | string | undefined;
  readonly network: NetworkConfig | undefined;
  readonly storeName?: string;
}

const stacksInUse = new WeakSet<Stack>();

export function createSite(scope: Construct, options: SiteOptions): Site {
  if (stacksInUse.has(Stack.of(scope))) {
    throw new Error("A stack can hold one LogPipeline or LogSource, since its resources go by the stack's name.");
  }
  stacksInUse.add(Stack.of(scope));
  const key = customerKey(scope, options.key);
  const store = logBucket(scope, 'Store', key, {
    bucketName: options.storeName,
    lifecycleRules: [{ prefix: STORE_PREFIX.payloads, expiration: PAYLOAD_LIFETIME }],
  });
  const functions = new Functions(scope, 'Functions', { key, network: options.network });
  const setup = functions.create(new Construct(scope, 'Setup'), {
    handler: 'setup',
    description: 'sets up what CloudFormation cannot',
    memoryMiB: 256,
    timeout: Duration.minutes(5),
    environment: { LOGFERRY_STORE_BUCKET: store.bucketName },
  });
  addOutputs(scope, { StoreBucket: store.bucketName });
  return { key, store, functions, setup };
}

/** A private, encrypted bucket that outlives the stack. */
export function logBucket(scope: Construct, id: string, key: IKey | undefined, props: BucketProps): Bucket {
  const bucket = new Bucket(scope, id, {
    ...props,
    encryption: key ? BucketEncryption.KMS : BucketEncryption.S3_MANAGED,
    encryptionKey: key,
    bucketKeyEnabled: key && true,
    blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
    enforceSSL: true,
    removalPolicy: RemovalPolicy.RETAIN,
  });
  acknowledge(bucket, 'S1', 'Access logs of a log bucket would be shipped, and so cause more access logs.');
  return bucket;
}

/** Eight hex digits that stay the same for the life of a stack, so that a name never clashes with a retained one. */
export function stackSuffix(scope: Construct): string {
  return Fn.select(0, Fn.split('-', Fn.select(2, Fn.split('/', Stack.of(scope).stackId))));
}
