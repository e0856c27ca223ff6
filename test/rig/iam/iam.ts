import { randomUUID } from 'node:crypto';
import { accountOf, DEFAULT_ACCOUNT, serviceOf } from '../arn.ts';
import { REGION } from '../environment.ts';
import { AwsError } from '../gateway/protocols.ts';
import { listOf, type RequestContext } from './conditions.ts';
import { type Identity, isAllowed, type PolicyDocument, type Principal, type Statement } from './policy.ts';

export interface Access {
  /** Where the resource policy is attached, if not to the resource itself: an object's bucket. */
  readonly holder?: string;
  /** What the caller needs on the key, if the holder is encrypted with one. */
  readonly keyActions?: readonly string[];
  readonly context?: RequestContext;
}

export const TO_DECRYPT: readonly string[] = ['kms:Decrypt'];
export const TO_ENCRYPT: readonly string[] = ['kms:GenerateDataKey', 'kms:Decrypt'];

const ADMINISTRATOR: Statement = { Effect: 'Allow', Action: '*', Resource: '*' };

export function administrator(account = DEFAULT_ACCOUNT): Identity {
  return { account, arn: `arn:aws:iam::${account}:user/administrator` };
}

export function roleIdentity(arn: string): Identity {
  return { arn, account: accountOf(arn) };
}

/** Who may do what. Every refusal is reported, since a caller may swallow the error. */
export class Iam {
  /** Organization ids by account. */
  readonly organizations = new Map<string, string>();
  /** Accounts by the ARN of a resource that does not name its own: a bucket. */
  readonly owners = new Map<string, string>();
  /** Keys by the ARN of the resource that they encrypt. */
  readonly keys = new Map<string, string | undefined>();
  /** Tags by the ARN of their role. */
  readonly tags = new Map<string, readonly { readonly Key: string; readonly Value: string }[]>();
  readonly #identities = new Map<string, Identity>([['local', administrator()]]);
  readonly #policies = new Map<string, Map<string, readonly Statement[]>>();
  readonly #report: (problem: string) => void;

  constructor(report: (problem: string) => void) {
    this.#report = report;
  }

  /** Sets the policy of that name on a role or a resource, and returns what takes it off again. */
  attach(arn: string, name: string, policy: PolicyDocument): () => void {
    const named = this.#policies.get(arn) ?? new Map();
    this.#policies.set(arn, named.set(name, listOf(policy.Statement)));
    return () => named.delete(name);
  }

  issueAccessKey(identity: Identity): string {
    const accessKey = `local-${randomUUID()}`;
    this.#identities.set(accessKey, identity);
    return accessKey;
  }

  identify(accessKey: string): Identity | undefined {
    return this.#identities.get(accessKey);
  }

  /** Answers without reporting. */
  allows(principal: Principal, action: string, resource: string, access: Access = {}): boolean {
    return this.#refusal(principal, action, resource, access) === undefined;
  }

  /** Reports a refusal, and returns false. */
  check(principal: Principal, action: string, resource: string, access: Access = {}): boolean {
    const refusal = this.#refusal(principal, action, resource, access);
    if (refusal) this.#report(refusal);
    return !refusal;
  }

  /** Reports a refusal, and throws it. */
  require(principal: Principal, action: string, resource: string, access: Access = {}): void {
    if (this.check(principal, action, resource, access)) return;
    throw new AwsError('AccessDenied', `Not authorized to perform ${action} on ${resource}`, 403);
  }

  #refusal(principal: Principal, action: string, resource: string, access: Access): string | undefined {
    const { holder = resource, keyActions = [] } = access;
    const resourceAccount = this.owners.get(holder) ?? (accountOf(holder) || principal.account);
    const who = 'service' in principal ? `${principal.service} (for ${principal.sourceArn})` : principal.arn;
    const allowed = isAllowed({
      principal,
      action,
      resource,
      resourceAccount,
      context: { ...this.#contextOf(principal, resourceAccount), ...access.context },
      identityPolicy: this.#identityPolicy(principal),
      resourcePolicy: this.#statements(holder).filter((statement) => statement.Principal),
    });
    if (!allowed) return `${who} is denied ${action} on ${resource}`;

    const key = this.keys.get(holder);
    if (!key || keyActions.length === 0) return undefined;
    if (key.includes('alias/aws/')) {
      const admitted = !('service' in principal) && principal.account === resourceAccount;
      return admitted ? undefined : `${who} cannot use the AWS-managed key of ${holder}`;
    }
    const context = { 'kms:ViaService': `${serviceOf(holder)}.${REGION}.amazonaws.com` };
    return keyActions.map((keyAction) => this.#refusal(principal, keyAction, key, { context })).find(Boolean);
  }

  #statements(arn: string): Statement[] {
    return [...(this.#policies.get(arn)?.values() ?? [])].flat();
  }

  #identityPolicy(principal: Principal): Statement[] {
    if ('service' in principal) return [];
    if (principal.arn === administrator(principal.account).arn) return [ADMINISTRATOR];
    return this.#statements(principal.arn).filter((statement) => !statement.Principal);
  }

  #contextOf(principal: Principal, resourceAccount: string): RequestContext {
    const organization = this.organizations.get(principal.account);
    const caller =
      'service' in principal
        ? {
            'aws:SourceArn': principal.sourceArn,
            'aws:SourceAccount': principal.account,
            'aws:SourceOrgID': organization,
          }
        : {
            'aws:PrincipalArn': principal.arn,
            'aws:PrincipalAccount': principal.account,
            'aws:PrincipalOrgID': organization,
            ...Object.fromEntries(
              this.tags.get(principal.arn)?.map(({ Key, Value }) => [`aws:PrincipalTag/${Key}`, Value]) ?? [],
            ),
            'kms:CallerAccount': principal.account,
          };
    return {
      ...caller,
      'aws:PrincipalIsAWSService': String('service' in principal),
      'aws:RequestedRegion': REGION,
      'aws:ResourceAccount': resourceAccount,
      's3:ResourceAccount': resourceAccount,
      'aws:ResourceOrgID': this.organizations.get(resourceAccount),
      // Loopback stands in for TLS.
      'aws:SecureTransport': 'true',
    };
  }
}
