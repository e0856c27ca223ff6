import { Duration, Size, Stack, Token } from 'aws-cdk-lib';
import type { ISecurityGroup, IVpc, SubnetSelection } from 'aws-cdk-lib/aws-ec2';
import type { IRole } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { ILogGroup } from 'aws-cdk-lib/aws-logs';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import type { ISecret } from 'aws-cdk-lib/aws-secretsmanager';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import type { ConfigInput } from '../lambda/config/schema.ts';

type Section<Key extends keyof ConfigInput> = NonNullable<ConfigInput[Key]>;
/** A section of the config in which the keys of `Extra` also take CDK's own types. */
type Also<Plain, Extra> = {
  readonly [Key in keyof Plain]: Plain[Key] | (Key extends keyof Extra ? Extra[Key] : never);
};

type LogGroupList = readonly (ILogGroup | string)[];
type PlainBucket = Also<Section<'buckets'>[number], { topic: ITopic; role: IRole }>;

export type BucketProps = PlainBucket | (Omit<PlainBucket, 'name'> & { readonly bucket: IBucket });

export interface VpcProps {
  readonly vpc: IVpc;
  /** @default the VPC's private subnets */
  readonly subnets?: SubnetSelection;
  /** @default a new group that lets nothing in */
  readonly securityGroups?: readonly ISecurityGroup[];
}

/** The settings that a source stack shares with the pipeline's. Each is as in `logferry.yaml`. */
export interface SiteProps {
  /** @default no log group is shipped */
  readonly logGroups?: Also<
    Section<'logGroups'>,
    { include: LogGroupList; exclude: LogGroupList; sweepEvery: Duration }
  >;
  /** @default every 5 minutes, for what is up to an hour late, and no log groups */
  readonly polling?: Also<Section<'polling'>, { every: Duration; lateBy: Duration }>;
  /** @default no bucket is shipped */
  readonly buckets?: readonly BucketProps[];
  /** @default the functions run outside any VPC */
  readonly network?: Section<'network'> | VpcProps;
  /** @default alarms that tell nobody yet, and in the pipeline's stack a canary every 5 minutes */
  readonly health?: Also<Section<'health'>, { backlogAge: Duration }>;
  /** @default keys that AWS owns, and a key of its own for the topic */
  readonly encryption?: Also<Section<'encryption'>, { key: IKey }>;
}

type OwnSections = keyof SiteProps | 'name' | 'account' | 'region' | 'destination' | 'consumer' | 'bulk' | 'redaction';

/** The settings of `logferry.yaml`, which may also be given as CDK's own types. */
export interface LogPipelineProps extends SiteProps, Readonly<Omit<ConfigInput, OwnSections>> {
  /** @default an Amazon OpenSearch Service domain is created */
  readonly destination?: Also<
    Section<'destination'>,
    {
      auth: { readonly type: 'apiKey' | 'password'; readonly secret: ISecret };
      caSecret: ISecret;
      domain: Also<
        NonNullable<Section<'destination'>['domain']>,
        { volumeSize: Size; readers: readonly IRole[]; administrators: readonly IRole[] }
      >;
    }
  >;
  readonly consumer?: Also<
    Section<'consumer'>,
    { memory: Size; timeout: Duration; batchWindow: Duration; visibilityTimeout: Duration }
  >;
  readonly bulk?: Also<Section<'bulk'>, { maxSize: Size; timeout: Duration }>;
  readonly redaction?: Also<Section<'redaction'>, { hashKeySecret: ISecret }>;
}

/** The attribute by which the config names each kind of resource. */
const NAMING_ATTRIBUTES: readonly string[] = ['logGroupName', 'secretArn', 'topicArn', 'roleArn', 'keyArn'];

/** Spells props as `logferry.yaml` would, so that one schema checks both. */
export function inputOf(scope: Construct, props: LogPipelineProps): ConfigInput {
  const { account, region } = Stack.of(scope);
  const { network, buckets } = props;
  return plain({
    ...(!Token.isUnresolved(account) && { account }),
    ...(!Token.isUnresolved(region) && { region }),
    ...props,
    network: network && typeof network.vpc === 'object' ? networkOf(network as VpcProps) : network,
    buckets: buckets?.map((entry) => {
      if (!('bucket' in entry)) return entry;
      const { bucket, ...rest } = entry;
      return { name: bucket.bucketName, ...rest };
    }),
  }) as ConfigInput;
}

function networkOf({ vpc, subnets, securityGroups = [] }: VpcProps): ConfigInput['network'] {
  return {
    vpc: vpc.vpcId,
    subnets: vpc.selectSubnets(subnets).subnetIds,
    securityGroups: securityGroups.map((group) => group.securityGroupId),
  };
}

function plain(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(plain);
  if (value instanceof Duration) return `${value.toMilliseconds()}ms`;
  if (value instanceof Size) return `${value.toBytes()}B`;
  if (Construct.isConstruct(value)) {
    return Reflect.get(value, NAMING_ATTRIBUTES.find((attribute) => attribute in value) ?? '') ?? {};
  }
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, plain(inner)]));
}
