import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { regionalArn } from '../../arn.ts';
import { type FunctionSettings, LambdaFunction } from '../../lambda/function.ts';
import { QueueMapping } from '../../lambda/queue-mapping.ts';
import { type Models, type Placement, refuseProperties } from '../model.ts';
import { resourcePolicy } from './access.ts';

const LARGEST_ENVIRONMENT = 4096;

interface FunctionProperties {
  readonly FunctionName?: string;
  readonly Runtime: string;
  readonly Handler: string;
  readonly Code: { readonly S3Key: string };
  readonly Role: string;
  readonly Layers?: readonly string[];
  readonly Environment?: { readonly Variables: Record<string, string> };
  readonly Timeout?: number;
  readonly MemorySize?: number;
  readonly LoggingConfig?: { readonly LogGroup?: string };
  readonly ReservedConcurrentExecutions?: number;
  readonly RecursiveLoop?: string;
}

interface Permission {
  readonly FunctionName: string;
  readonly Action: string;
  readonly Principal: string;
  readonly SourceArn?: string;
  readonly SourceAccount?: string;
}

interface InvokeConfig {
  readonly FunctionName: string;
  readonly MaximumRetryAttempts?: number;
  readonly DestinationConfig?: { readonly OnFailure?: { readonly Destination: string } };
}

interface Mapping {
  readonly FunctionName: string;
  readonly EventSourceArn: string;
  readonly BatchSize?: number;
  readonly MaximumBatchingWindowInSeconds?: number;
  readonly FunctionResponseTypes?: readonly string[];
  readonly ScalingConfig?: { readonly MaximumConcurrency: number };
}

export const functionModels: Models = {
  // The ARN ends in the asset's key, where Lambda has a version number.
  'AWS::Lambda::LayerVersion': ({ Content }: { Content: { S3Key: string } }, { account, name }) => ({
    ref: regionalArn('lambda', account, `layer:${name}:${Content.S3Key}`),
  }),

  'AWS::Lambda::Function': (properties: FunctionProperties, placement) => {
    const { cloud, account } = placement;
    const settings = settingsOf(properties, placement);
    const lambda = { service: 'lambda.amazonaws.com', sourceArn: settings.arn, account };
    cloud.iam.require(lambda, 'sts:AssumeRole', settings.role);
    const deployed = cloud.lambda.functions.get(settings.arn) ?? new LambdaFunction(cloud, settings);
    deployed.update(settings);
    cloud.lambda.functions.set(settings.arn, deployed);
    const remove = (): Promise<void> => {
      cloud.lambda.functions.delete(settings.arn);
      return deployed.stop();
    };
    return { ref: settings.name, attributes: { Arn: settings.arn }, remove };
  },

  'AWS::Lambda::Permission': ({ FunctionName, Action, Principal, SourceArn, SourceAccount }: Permission, placement) => {
    const { arn } = placement.cloud.lambda.function(FunctionName, placement.account).settings;
    const Statement = {
      Effect: 'Allow',
      Action,
      Principal: Principal.endsWith('.amazonaws.com') ? { Service: Principal } : { AWS: Principal },
      Condition: {
        ...(SourceArn && { ArnLike: { 'aws:SourceArn': SourceArn } }),
        ...(SourceAccount && { StringEquals: { 'aws:SourceAccount': SourceAccount } }),
      },
    } as const;
    return resourcePolicy([arn], { Statement }, placement, placement.name);
  },

  'AWS::Lambda::Url': async ({ TargetFunctionArn }: { TargetFunctionArn: string }, { cloud }) => {
    const FunctionUrl = await cloud.lambda.serveUrl(cloud.lambda.function(TargetFunctionArn));
    return { ref: TargetFunctionArn, attributes: { FunctionUrl, FunctionArn: TargetFunctionArn } };
  },

  'AWS::Lambda::EventInvokeConfig': (config: InvokeConfig, { cloud, account, name }) => {
    cloud.lambda.function(config.FunctionName, account).asyncSettings = {
      retries: config.MaximumRetryAttempts,
      onFailure: config.DestinationConfig?.OnFailure?.Destination,
    };
    return { ref: name };
  },

  'AWS::Lambda::EventSourceMapping': (properties: Mapping, { cloud, account, name }) => {
    refuseProperties(properties, ['FilterCriteria', 'ProvisionedPollerConfig']);
    const { BatchSize: batchSize = 10 } = properties;
    if (batchSize > 10 && !properties.MaximumBatchingWindowInSeconds) throw new Error('A batch over 10 needs a window');
    const mapping = new QueueMapping(cloud, {
      queue: cloud.sqs.queue(properties.EventSourceArn),
      target: cloud.lambda.function(properties.FunctionName, account),
      batchSize,
      maxConcurrency: properties.ScalingConfig?.MaximumConcurrency,
      partialResponses: properties.FunctionResponseTypes?.includes('ReportBatchItemFailures') ?? false,
    });
    cloud.lambda.mappings.set(name, mapping);
    return { ref: name, remove: () => cloud.lambda.mappings.delete(name) };
  },
};

function settingsOf(properties: FunctionProperties, { account, name: generated, asset }: Placement): FunctionSettings {
  refuseProperties(properties, ['DeadLetterConfig']);
  const { FunctionName: name = generated, Runtime, Layers = [], Environment } = properties;
  if (!Runtime.startsWith('nodejs')) throw new Error(`The rig runs only Node functions, not ${Runtime}`);
  const [module = '', exportName = ''] = properties.Handler.split('.');
  const file = ['.mjs', '.js', '.cjs'].map((end) => join(asset(properties.Code.S3Key), module + end)).find(existsSync);
  if (!file) throw new Error(`The code has no module ${module}`);
  if (JSON.stringify(Environment?.Variables ?? {}).length > LARGEST_ENVIRONMENT)
    throw new Error('The environment is over 4 KB');

  // Layers are unpacked into /opt. Here a variable that points there is pointed at the layer's folder.
  const layers = Layers.map((arn) => asset(arn.replace(/.*:/, '')));
  const locate = (value: string): string =>
    (value.startsWith('/opt/') && layers.map((layer) => join(layer, value.slice(5))).findLast(existsSync)) || value;
  return {
    arn: regionalArn('lambda', account, `function:${name}`),
    name,
    file,
    exportName,
    role: properties.Role,
    environment: Object.fromEntries(
      Object.entries(Environment?.Variables ?? {}).map(([key, value]) => [key, locate(value)]),
    ),
    timeoutMs: (properties.Timeout ?? 3) * 1000,
    memoryMiB: properties.MemorySize ?? 128,
    logGroup: properties.LoggingConfig?.LogGroup ?? `/aws/lambda/${name}`,
    reservedConcurrency: properties.ReservedConcurrentExecutions,
    allowsLoops: properties.RecursiveLoop === 'Allow',
  };
}
