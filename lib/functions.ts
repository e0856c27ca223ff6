import { type Duration, RemovalPolicy, Stack, Tags } from 'aws-cdk-lib';
import { CfnSecurityGroup, type IVpc } from 'aws-cdk-lib/aws-ec2';
import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import { LogGroup, RetentionDays } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import type { NetworkConfig } from '../lambda/config/deployment.ts';
import type { ResourceVariable } from '../lambda/config/environment.ts';
import { OWN_LOG_GROUP_PREFIX } from '../lambda/config/own-log-groups.ts';
import { handlerDirectory } from './bundle.ts';
import { USE_KEY } from './encryption.ts';
import { acknowledge, allow, through } from './grants.ts';

/** On each function and its role. Other accounts recognise the consumer by it. */
export const FUNCTION_TAG = 'logferry:function';

const MANAGE_NETWORK_INTERFACES: string[] = [
  'ec2:CreateNetworkInterface',
  'ec2:DescribeNetworkInterfaces',
  'ec2:DescribeSubnets',
  'ec2:DeleteNetworkInterface',
  'ec2:AssignPrivateIpAddresses',
  'ec2:UnassignPrivateIpAddresses',
];

export interface HandlerOptions {
  /** The file in `lambda/handlers`, which also names the log group. */
  readonly handler: string;
  readonly description: string;
  readonly memoryMiB: number;
  readonly timeout: Duration;
  readonly environment?: Partial<Record<ResourceVariable, string>>;
  readonly recursiveLoop?: lambda.RecursiveLoop;
}

export interface FunctionsProps {
  readonly key: IKey | undefined;
  readonly network: NetworkConfig | undefined;
  /** The network's VPC as the props gave it. */
  readonly vpc: IVpc | string | undefined;
}

/** Makes all the functions of a stack, so that each has its own role and a log group that is never subscribed. */
export class Functions extends Construct {
  readonly logGroupNames: string[] = [];
  /** Set if the functions run in a VPC. */
  readonly network: NetworkConfig | undefined;
  readonly #key: IKey | undefined;
  readonly #vpc: FunctionsProps['vpc'];

  constructor(scope: Construct, id: string, { key, network, vpc }: FunctionsProps) {
    super(scope, id);
    this.#key = key;
    this.#vpc = vpc;
    this.network = network;
    if (network?.securityGroups.length === 0) {
      const group = new CfnSecurityGroup(this, 'SecurityGroup', {
        vpcId: network.vpc,
        groupDescription: 'logferry functions',
      });
      this.network = { ...network, securityGroups: [group.attrGroupId] };
    }
  }

  /** Adds `Function`, `Role` and `Logs` to `scope`. */
  create(scope: Construct, options: HandlerOptions): lambda.Function {
    const { stackName } = Stack.of(this);
    const logGroupName = `${OWN_LOG_GROUP_PREFIX}${stackName}/${options.handler}`;
    this.logGroupNames.push(logGroupName);
    const logGroup = new LogGroup(scope, 'Logs', {
      logGroupName,
      retention: RetentionDays.ONE_MONTH,
      encryptionKey: this.#key,
      removalPolicy: RemovalPolicy.DESTROY,
    });
    const role = new Role(scope, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
    logGroup.grantWrite(role);
    if (this.#key) allow(role, [...USE_KEY, 'kms:DescribeKey'], [this.#key.keyArn], through('logs'));
    acknowledge(role, 'IAM5', 'Wildcards cover key prefixes, log groups yet to be made and actions with no resource.');

    const created = new lambda.Function(scope, 'Function', {
      description: `logferry: ${options.description}`,
      runtime: lambda.Runtime.NODEJS_26_X,
      architecture: lambda.Architecture.ARM_64,
      code: lambda.Code.fromAsset(handlerDirectory(options.handler)),
      handler: 'index.handler',
      memorySize: options.memoryMiB,
      timeout: options.timeout,
      recursiveLoop: options.recursiveLoop,
      environment: { LOGFERRY_STACK_NAME: stackName, ...options.environment },
      role,
      logGroup,
    });
    for (const tagged of [role, created]) Tags.of(tagged).add(FUNCTION_TAG, options.handler);
    if (this.network) {
      const { subnets, securityGroups } = this.network;
      const resource = created.node.defaultChild as lambda.CfnFunction;
      resource.vpcConfig = { subnetIds: subnets, securityGroupIds: securityGroups };
      // Without the VPC's routes and endpoints, a custom resource can answer neither its creation nor its deletion.
      if (typeof this.#vpc === 'object') resource.node.addDependency(this.#vpc);
      // For the Lambda service alone: calls from the function's code carry this key.
      allow(role, MANAGE_NETWORK_INTERFACES, ['*'], { Null: { 'lambda:SourceFunctionArn': 'true' } });
    }
    return created;
  }
}
