import type { Cloud } from '../cloud.ts';
import { type Api, queryApi } from '../gateway/protocols.ts';
import { roleIdentity } from '../iam/iam.ts';

export function stsApi({ iam, clock }: Cloud): Api {
  return queryApi({
    GetCallerIdentity: (_form, { caller }) => ({ Account: caller.account, Arn: caller.arn, UserId: 'local' }),
    AssumeRole: ({ RoleArn = '', ExternalId }, { caller }) => {
      iam.require(caller, 'sts:AssumeRole', RoleArn, { context: { 'sts:ExternalId': ExternalId } });
      const AccessKeyId = iam.issueAccessKey(roleIdentity(RoleArn));
      const Expiration = new Date(clock.now() + 3_600_000).toISOString();
      return { Credentials: { AccessKeyId, SecretAccessKey: 'local', SessionToken: 'local', Expiration } };
    },
  });
}
