import { CloudFormationClient, DescribeStacksCommand } from '@aws-sdk/client-cloudformation';

export interface StackDescription {
  readonly name: string;
  readonly account: string;
  readonly region: string;
  readonly status: string;
  readonly outputs: Readonly<Record<string, string | undefined>>;
}

export async function describeStack(nameOrArn: string): Promise<StackDescription> {
  const client = new CloudFormationClient();
  const usedRegion = await client.config.region().catch((cause: unknown) => {
    throw new Error('no AWS region is set: set AWS_REGION, or region in the config', { cause });
  });
  const { Stacks: [stack] = [] } = await client
    .send(new DescribeStacksCommand({ StackName: nameOrArn }))
    .catch((cause: Error) => {
      const problem = /does not exist/.test(cause.message)
        ? `there is no stack ${nameOrArn} in this account in ${usedRegion}: check --stack, AWS_PROFILE and AWS_REGION`
        : `cannot look up the stack ${nameOrArn} in ${usedRegion}: ${cause.message || cause.name}`;
      throw new Error(problem, { cause });
    });
  const { StackId = '', StackName = nameOrArn, StackStatus = '', Outputs = [] } = stack ?? {};
  const [, , , region = usedRegion, account = ''] = StackId.split(':');
  const outputs = Object.fromEntries(Outputs.map(({ OutputKey, OutputValue }) => [OutputKey, OutputValue]));
  return { name: StackName, account, region, status: StackStatus, outputs };
}
