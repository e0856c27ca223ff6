import { expect, test } from 'vitest';
import { Iam, roleIdentity, TO_ENCRYPT } from '../../rig/iam/iam.ts';

const QUEUE = 'arn:aws:sqs:us-east-1:111111111111:work';
const KEY = 'arn:aws:kms:us-east-1:111111111111:key/one';
const own = roleIdentity('arn:aws:iam::111111111111:role/own');
const foreign = roleIdentity('arn:aws:iam::222222222222:role/foreign');
const sns = {
  service: 'sns.amazonaws.com',
  sourceArn: 'arn:aws:sns:us-east-1:111111111111:logs',
  account: '111111111111',
};

const allow = (more = {}) => ({ Effect: 'Allow', Action: 'sqs:Send*', Resource: QUEUE, ...more });
const toAccount = (id) => allow({ Principal: { AWS: `arn:aws:iam::${id}:root` } });
const toSns = (Condition) => allow({ Principal: { Service: sns.service }, Condition });
const toOrganization = allow({ Principal: '*', Condition: { StringEquals: { 'aws:PrincipalOrgID': 'o-1' } } });

function iamWith(policies) {
  const iam = new Iam(() => {});
  iam.organizations.set(foreign.account, 'o-1');
  for (const [arn, Statement] of Object.entries(policies)) iam.attach(arn, 'policy', { Statement });
  return iam;
}

test.each([
  ['no policy', own, [], [], false],
  ['a grant', own, [allow()], [], true],
  ['a grant of another action', own, [allow({ Action: 'sqs:DeleteMessage' })], [], false],
  ['a grant on another resource', own, [allow({ Resource: `${QUEUE}-2` })], [], false],
  ['a denial beside a grant', own, [allow()], [allow({ Effect: 'Deny', Principal: '*' })], false],
  ['a resource policy that names only the account', own, [], [toAccount(own.account)], false],
  ['a resource policy that names the role', own, [], [allow({ Principal: { AWS: own.arn } })], true],
  ["another account's grant alone", foreign, [allow()], [], false],
  ['admitting another account alone', foreign, [], [toAccount(foreign.account)], false],
  ['both of those', foreign, [allow()], [toAccount(foreign.account)], true],
  ['a member of the organization', foreign, [allow()], [toOrganization], true],
  ['an outsider', own, [], [toOrganization], false],
  ['a service for its source', sns, [], [toSns({ ArnLike: { 'aws:SourceArn': 'arn:aws:sns:*:logs' } })], true],
  ['a service for another source', sns, [], [toSns({ ArnLike: { 'aws:SourceArn': 'arn:aws:sns:*:other' } })], false],
  ['a condition on a key that is absent', sns, [], [toSns({ StringEquals: { 'aws:PrincipalOrgID': 'o-1' } })], false],
  ['the same with IfExists', sns, [], [toSns({ StringEqualsIfExists: { 'aws:PrincipalOrgID': 'o-1' } })], true],
])('%s', (_name, principal, identityPolicy, resourcePolicy, allowed) => {
  const iam = iamWith({ [principal.arn]: identityPolicy, [QUEUE]: resourcePolicy });
  expect(iam.allows(principal, 'sqs:SendMessage', QUEUE)).toBe(allowed);
});

test('a customer key needs a grant of its own, and a key policy that trusts the account', () => {
  const useKey = allow({ Action: TO_ENCRYPT, Resource: KEY });
  const trust = { ...toAccount(own.account), Action: 'kms:*', Resource: '*' };
  const sends = (identityPolicy, keyPolicy) => {
    const iam = iamWith({ [own.arn]: identityPolicy, [KEY]: keyPolicy });
    iam.keys.set(QUEUE, KEY);
    return iam.allows(own, 'sqs:SendMessage', QUEUE, { keyActions: TO_ENCRYPT });
  };
  expect([sends([allow()], [trust]), sends([allow(), useKey], []), sends([allow(), useKey], [trust])]).toEqual([
    false,
    false,
    true,
  ]);
});
