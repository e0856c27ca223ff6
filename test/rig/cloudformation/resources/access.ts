import { regionalArn } from '../../arn.ts';
import type { PolicyDocument } from '../../iam/policy.ts';
import { type Models, type Physical, type Placement, refuseProperties } from '../model.ts';

interface Role {
  readonly RoleName?: string;
  readonly AssumeRolePolicyDocument: PolicyDocument;
  readonly Policies?: readonly { readonly PolicyDocument: PolicyDocument }[];
  readonly Tags?: readonly { readonly Key: string; readonly Value: string }[];
  readonly ManagedPolicyArns?: readonly string[];
}

const LAMBDA_LOGGING = /\/AWSLambda(Basic|VPCAccess)ExecutionRole$/;

function managedPolicy(arn: string): PolicyDocument {
  if (!LAMBDA_LOGGING.test(arn)) throw new Error(`The rig does not know the managed policy ${arn}`);
  const Action = ['logs:CreateLogGroup', 'logs:CreateLogStream', 'logs:PutLogEvents'];
  return { Statement: { Effect: 'Allow', Action, Resource: '*' } };
}

function roleArn(account: string, name: string): string {
  return `arn:aws:iam::${account}:role/${name}`;
}

/** A queue, topic or bucket has one policy, so a second resource replaces what the first put there. */
export function resourcePolicy(
  holders: readonly string[],
  policy: PolicyDocument,
  { cloud, name }: Placement,
  slot = 'policy',
): Physical {
  const detachers = holders.map((arn) => cloud.iam.attach(arn, slot, policy));
  return { ref: name, remove: () => detachers.map((detach) => detach()) };
}

export const accessModels: Models = {
  'AWS::IAM::Role': (role: Role, placement) => {
    refuseProperties(role, ['PermissionsBoundary', 'Path']);
    const name = role.RoleName ?? placement.name;
    const Arn = roleArn(placement.account, name);
    placement.cloud.iam.tags.set(Arn, role.Tags ?? []);
    const inline = role.Policies?.map((policy) => policy.PolicyDocument) ?? [];
    const documents = [role.AssumeRolePolicyDocument, ...inline, ...(role.ManagedPolicyArns ?? []).map(managedPolicy)];
    const policy = { Statement: documents.flatMap(({ Statement }) => Statement) };
    return { ...resourcePolicy([Arn], policy, placement), ref: name, attributes: { Arn } };
  },

  'AWS::IAM::Policy': (policy: { Roles: string[]; PolicyName: string; PolicyDocument: PolicyDocument }, placement) => {
    const roles = policy.Roles.map((name) => roleArn(placement.account, name));
    return resourcePolicy(roles, policy.PolicyDocument, placement, policy.PolicyName);
  },

  'AWS::KMS::Key': ({ KeyPolicy }: { KeyPolicy: PolicyDocument }, placement) => {
    const Arn = regionalArn('kms', placement.account, `key/${placement.name}`);
    return { ...resourcePolicy([Arn], KeyPolicy, placement), attributes: { Arn, KeyId: placement.name } };
  },
};
