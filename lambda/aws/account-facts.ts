/** What `logferry doctor` asks of an account. */
import {
  CloudTrailClient,
  DescribeTrailsCommand,
  GetEventSelectorsCommand,
  GetTrailStatusCommand,
} from '@aws-sdk/client-cloudtrail';
import { LambdaClient, ListEventSourceMappingsCommand } from '@aws-sdk/client-lambda';
import { GetTopicAttributesCommand, SNSClient } from '@aws-sdk/client-sns';
import { GetCallerIdentityCommand, STSClient } from '@aws-sdk/client-sts';
import { recordsWriteCalls } from '../doctor/trail-selectors.ts';

export async function callerIdentity(region: string | undefined): Promise<{ account: string; arn: string }> {
  const { Account = '', Arn = '' } = await new STSClient({ region }).send(new GetCallerIdentityCommand());
  return { account: Account, arn: Arn };
}

/** The name of a trail that brings this region's CreateLogGroup calls to EventBridge. Throws if that is uncertain. */
export async function findLoggingTrail(): Promise<string | undefined> {
  const client = new CloudTrailClient();
  const { trailList = [] } = await client.send(new DescribeTrailsCommand({ includeShadowTrails: true }));
  let failure: unknown;
  for (const { Name, TrailARN } of trailList) {
    try {
      const { IsLogging } = await client.send(new GetTrailStatusCommand({ Name: TrailARN }));
      if (!IsLogging) continue;
      if (recordsWriteCalls(await client.send(new GetEventSelectorsCommand({ TrailName: TrailARN })))) return Name;
    } catch (error) {
      // An organization's trail can be closed to its members.
      failure = error;
    }
  }
  if (failure) throw failure;
  return undefined;
}

/** Such as `Enabled`. Undefined if the function reads no queue. */
export async function mappingState(functionName: string): Promise<string | undefined> {
  const reply = await new LambdaClient().send(new ListEventSourceMappingsCommand({ FunctionName: functionName }));
  return reply.EventSourceMappings?.[0]?.State;
}

export async function confirmedSubscriptions(topicArn: string): Promise<number> {
  const { Attributes } = await new SNSClient().send(new GetTopicAttributesCommand({ TopicArn: topicArn }));
  return Number(Attributes?.SubscriptionsConfirmed ?? 0);
}
