import { Lazy, RemovalPolicy, Stack } from 'aws-cdk-lib';
import { CfnSecurityGroup, CfnSecurityGroupIngress } from 'aws-cdk-lib/aws-ec2';
import { CfnDomain } from 'aws-cdk-lib/aws-opensearchservice';
import { Construct } from 'constructs';
import type { NetworkConfig } from '../lambda/config/deployment.ts';
import type { DomainConfig } from '../lambda/config/destination.ts';
import type { ClusterRole } from '../lambda/setup/domain-access.ts';
import { acknowledge, allow } from './grants.ts';
import { addOutputs } from './outputs.ts';
import { SignIn } from './sign-in.ts';
import { type Site, setupResource, stackSuffix } from './site.ts';

export interface LogDomainProps {
  readonly site: Site;
  readonly settings: DomainConfig;
  readonly indexPrefix: string;
}

/**
 * An Amazon OpenSearch Service domain that takes signed requests only. There is no password: its administrator is the
 * setup function's role, which gives every other role just the privileges that it needs.
 */
export class LogDomain extends Construct {
  readonly endpoint: string;
  readonly arn: string;
  readonly #members: Record<ClusterRole | 'developer', string[]>;

  constructor(scope: Construct, id: string, { site, settings, indexPrefix }: LogDomainProps) {
    super(scope, id);
    const stack = Stack.of(this);
    const domainName = `logferry-${stackSuffix(this)}`;
    const administrator = site.setup.role?.roleArn ?? '';
    this.arn = stack.formatArn({ service: 'es', resource: 'domain', resourceName: domainName });
    const signIn = new SignIn(this, 'SignIn', { developers: settings.developers });
    this.#members = { reader: [...settings.readers], writer: [], manager: [], developer: [signIn.developerRoleArn] };

    const { network } = site.functions;
    const domain = new CfnDomain(this, 'Resource', {
      domainName,
      engineVersion: `OpenSearch_${settings.version}`,
      clusterConfig: {
        instanceType: settings.instanceType,
        instanceCount: settings.instances,
        zoneAwarenessEnabled: true,
        zoneAwarenessConfig: { availabilityZoneCount: 2 },
        multiAzWithStandbyEnabled: false,
        dedicatedMasterEnabled: settings.managerType !== undefined,
        ...(settings.managerType && { dedicatedMasterType: settings.managerType, dedicatedMasterCount: 3 }),
      },
      ebsOptions: { ebsEnabled: true, volumeType: 'gp3', volumeSize: Math.ceil(settings.volumeSize / 2 ** 30) },
      encryptionAtRestOptions: { enabled: true, kmsKeyId: site.key?.keyId },
      nodeToNodeEncryptionOptions: { enabled: true },
      domainEndpointOptions: { enforceHttps: true, tlsSecurityPolicy: 'Policy-Min-TLS-1-2-PFS-2023-10' },
      advancedSecurityOptions: {
        enabled: true,
        internalUserDatabaseEnabled: false,
        masterUserOptions: { masterUserArn: administrator },
      },
      cognitoOptions: signIn.cognitoOptions,
      accessPolicies: this.#accessPolicy([signIn.developerRoleArn, ...settings.readers, ...settings.administrators]),
      vpcOptions: settings.inVpc && network ? this.#placeIn(network) : undefined,
    });
    domain.applyRemovalPolicy(RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE);
    domain.cfnOptions.updatePolicy = { enableVersionUpgrade: true };
    domain.node.addDependency(signIn);
    acknowledge(
      domain,
      'OS1',
      'Every request must be signed; destination.domain.inVpc also takes it off the internet.',
    );
    acknowledge(domain, 'OS3', 'Access goes by IAM identity, and Lambda has no fixed addresses.');
    acknowledge(domain, 'OS4', 'A small domain does without; destination.domain.managerType adds them.');
    acknowledge(domain, 'OS9', 'Slow logs quote documents, and would be shipped back into the domain.');
    this.endpoint = `https://${domain.attrDomainEndpoint}`;

    allow(site.setup, ['es:ESHttpPut'], [`${this.arn}/_plugins/_security/*`]);
    setupResource(this, 'Access', site, 'DomainAccess', {
      Endpoint: this.endpoint,
      Access: Lazy.uncachedString({
        produce: () =>
          stack.toJsonString({
            indexPrefix,
            ...this.#members,
            administrator: [administrator, ...settings.administrators],
          }),
      }),
    });
    addOutputs(this, { DashboardsUrl: `${this.endpoint}/_dashboards/` });
  }

  mapRole(roleArn: string, role: ClusterRole | 'developer'): void {
    this.#members[role].push(roleArn);
  }

  /** The functions are not listed: in the domain's own account, their IAM policies are enough. */
  #accessPolicy(roleArns: readonly string[]): object {
    return {
      Version: '2012-10-17',
      Statement: [{ Effect: 'Allow', Principal: { AWS: roleArns }, Action: 'es:ESHttp*', Resource: `${this.arn}/*` }],
    };
  }

  #placeIn({ vpc, subnets, securityGroups }: NetworkConfig): CfnDomain.VPCOptionsProperty {
    const group = new CfnSecurityGroup(this, 'SecurityGroup', { vpcId: vpc, groupDescription: 'logferry domain' });
    group.applyRemovalPolicy(RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE);
    // Resources of their own, or the retained group would keep the functions' group from being deleted.
    for (const [index, sourceSecurityGroupId] of securityGroups.entries()) {
      new CfnSecurityGroupIngress(this, `FromFunctions${index}`, {
        groupId: group.attrGroupId,
        sourceSecurityGroupId,
        ipProtocol: 'tcp',
        fromPort: 443,
        toPort: 443,
      });
    }
    addOutputs(this, { DomainSecurityGroup: group.attrGroupId });
    return { subnetIds: subnets.slice(0, 2), securityGroupIds: [group.attrGroupId] };
  }
}
