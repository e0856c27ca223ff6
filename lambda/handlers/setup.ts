import { Logger } from '@aws-lambda-powertools/logger';
import type { Context } from 'aws-lambda';
import { editNotifications } from '../aws/bucket-notifications.ts';
import { writeConfigValues } from '../aws/config-values.ts';
import { connectDestination } from '../aws/destination.ts';
import { detectEngine, UnsupportedDestination } from '../cluster/engine.ts';
import type { DestinationConfig } from '../config/destination.ts';
import { resourceFromEnvironment } from '../config/environment.ts';
import { mergeNotifications, withoutOwnRules } from '../setup/bucket-notifications.ts';
import { answer, type ResourceEvent, type ResourceResult } from '../setup/custom-resource.ts';
import { grantDomainAccess } from '../setup/domain-access.ts';

export async function handler(event: ResourceEvent, context: Context): Promise<void> {
  await answer(event, context.getRemainingTimeInMillis(), () => apply(event));
}

async function apply(event: ResourceEvent): Promise<ResourceResult | undefined> {
  const properties = event.ResourceProperties;
  if (event.ResourceType === 'Custom::LogferryBucketNotifications') return notify(event);
  if (event.RequestType === 'Delete') return undefined;
  switch (event.ResourceType) {
    case 'Custom::LogferryConfigValues': {
      const store = resourceFromEnvironment('LOGFERRY_STORE_BUCKET');
      return { data: { Key: await writeConfigValues(store, properties.Values) } };
    }
    case 'Custom::LogferryDestination':
      await checkDestination(JSON.parse(properties.Destination));
      return undefined;
    case 'Custom::LogferryDomainAccess': {
      const cluster = await connectDestination({ endpoint: [properties.Endpoint], auth: { type: 'sigv4' } });
      await grantDomainAccess(cluster, JSON.parse(properties.Access));
      return undefined;
    }
    default:
      throw new Error(`unknown resource type ${event.ResourceType}`);
  }
}

async function notify(event: ResourceEvent): Promise<ResourceResult | undefined> {
  const { Bucket, Wanted } = event.ResourceProperties;
  const stackName = resourceFromEnvironment('LOGFERRY_STACK_NAME');
  if (event.RequestType !== 'Delete') {
    await editNotifications(Bucket, (present) => mergeNotifications(present, stackName, JSON.parse(Wanted)));
    return { physicalId: Bucket };
  }
  // A creation that failed has this id, and changed nothing. One that was cancelled has yet another, and may have.
  if (event.PhysicalResourceId === event.LogicalResourceId) return undefined;
  await editNotifications(Bucket, (present) => withoutOwnRules(present, stackName)).catch((error: Error) => {
    if (event.PhysicalResourceId === Bucket && error.name !== 'NoSuchBucket') throw error;
  });
  return undefined;
}

/** Being unable to ask is no refusal: the cluster's owner can admit the stack's roles only once they exist. */
async function checkDestination(destination: DestinationConfig): Promise<void> {
  const log = new Logger({ serviceName: 'setup' });
  try {
    log.info('found the destination', { engine: await detectEngine(await connectDestination(destination)) });
  } catch (error) {
    if (error instanceof UnsupportedDestination) throw error;
    log.warn('the destination could not be checked', error as Error);
  }
}
