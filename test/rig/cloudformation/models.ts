import { regionalArn } from '../arn.ts';
import type { Model, Models } from './model.ts';
import { accessModels } from './resources/access.ts';
import { customResource } from './resources/custom.ts';
import { eventModels } from './resources/events.ts';
import { functionModels } from './resources/functions.ts';
import { healthModels } from './resources/health.ts';
import { messagingModels } from './resources/messaging.ts';
import { storageModels } from './resources/storage.ts';

const MODELS: Models = {
  ...accessModels,
  ...eventModels,
  ...functionModels,
  ...healthModels,
  ...messagingModels,
  ...storageModels,
};

/** Types that move no log line. */
const INERT = new Set([
  'AWS::CDK::Metadata',
  'AWS::CloudWatch::CompositeAlarm',
  'AWS::CloudWatch::Dashboard',
  'AWS::EC2::SecurityGroup',
  'AWS::KMS::Alias',
  'AWS::Logs::LogStream',
]);

const inert: Model = (_properties, { account, name }) => ({
  ref: name,
  attributes: { Arn: regionalArn('inert', account, name), GroupId: name },
});

export function modelOf(type: string): Model {
  const model = MODELS[type] ?? (INERT.has(type) ? inert : type.startsWith('Custom::') ? customResource : undefined);
  if (!model) throw new Error(`The rig neither models ${type} nor lists it as inert`);
  return model;
}
