import { bucketArn } from '../../arn.ts';
import type { PolicyDocument } from '../../iam/policy.ts';
import { type Models, refuseProperties } from '../model.ts';
import { resourcePolicy } from './access.ts';

interface Bucket {
  readonly BucketName?: string;
  readonly BucketEncryption?: {
    readonly ServerSideEncryptionConfiguration: readonly {
      readonly ServerSideEncryptionByDefault?: { readonly KMSMasterKeyID?: string };
    }[];
  };
}

interface SubscriptionFilter {
  readonly LogGroupName: string;
  readonly FilterName: string;
  readonly FilterPattern: string;
  readonly DestinationArn: string;
}

interface AccountPolicy {
  readonly PolicyName: string;
  readonly PolicyDocument: string;
  readonly SelectionCriteria?: string;
}

export const storageModels: Models = {
  'AWS::S3::Bucket': (bucket: Bucket, { cloud, account, name }) => {
    refuseProperties(bucket, ['NotificationConfiguration']);
    const { BucketName = name.toLowerCase(), BucketEncryption } = bucket;
    const Arn = bucketArn(BucketName);
    cloud.s3.createBucket(BucketName, account);
    cloud.iam.keys.set(
      Arn,
      BucketEncryption?.ServerSideEncryptionConfiguration[0]?.ServerSideEncryptionByDefault?.KMSMasterKeyID,
    );
    return { ref: BucketName, attributes: { Arn }, remove: () => cloud.fauxqs.s3Store.deleteBucket(BucketName) };
  },

  'AWS::S3::BucketPolicy': (policy: { Bucket: string; PolicyDocument: PolicyDocument }, placement) =>
    resourcePolicy([bucketArn(policy.Bucket)], policy.PolicyDocument, placement),

  'AWS::Logs::LogGroup': (
    group: { LogGroupName?: string; LogGroupClass?: string },
    { cloud, account, name, previous },
  ) => {
    const logs = cloud.logs(account);
    const { LogGroupName: ref = name, LogGroupClass: logClass } = group;
    if (previous?.ref !== ref) logs.createGroup(ref, { logClass });
    return { ref, attributes: { Arn: `${logs.arnOf(ref)}:*` }, remove: () => logs.groups.delete(ref) };
  },

  'AWS::Logs::SubscriptionFilter': (filter: SubscriptionFilter, { cloud, account }) => {
    const {
      LogGroupName,
      FilterName: filterName,
      FilterPattern: filterPattern,
      DestinationArn: destinationArn,
    } = filter;
    const logs = cloud.logs(account);
    logs.putFilter(LogGroupName, { filterName, filterPattern, destinationArn });
    return { ref: filterName, remove: () => logs.groups.get(LogGroupName)?.filters.delete(filterName) };
  },

  'AWS::Logs::AccountPolicy': (policy: AccountPolicy, { cloud, account }) => {
    const { PolicyName: filterName, SelectionCriteria } = policy;
    const logs = cloud.logs(account);
    const { DestinationArn: destinationArn, FilterPattern: filterPattern = '' } = JSON.parse(policy.PolicyDocument);
    logs.putAccountPolicy({ filterName, destinationArn, filterPattern }, SelectionCriteria);
    return { ref: filterName, remove: () => logs.deleteAccountPolicy(filterName) };
  },

  'AWS::SecretsManager::Secret': (
    secret: { Name?: string; SecretString?: string; KmsKeyId?: string },
    { cloud, account, name },
  ) => {
    const arn = cloud.secrets.put(secret.Name ?? name, secret.SecretString ?? `generated-for-${name}`, account);
    cloud.iam.keys.set(arn, secret.KmsKeyId);
    return { ref: arn, attributes: { Id: arn } };
  },
};
