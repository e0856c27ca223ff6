import {
  type Conditions,
  conditionsHold,
  listOf,
  matchesWildcard,
  type OneOrMany,
  type RequestContext,
} from './conditions.ts';

export interface Statement {
  readonly Effect: 'Allow' | 'Deny';
  readonly Action?: OneOrMany<string>;
  readonly NotAction?: OneOrMany<string>;
  readonly Resource?: OneOrMany<string>;
  readonly NotResource?: OneOrMany<string>;
  readonly Principal?: '*' | { readonly AWS?: OneOrMany<string>; readonly Service?: OneOrMany<string> };
  readonly Condition?: Conditions;
}

export interface PolicyDocument {
  readonly Statement: OneOrMany<Statement>;
}

/** A role or an account's administrator. */
export interface Identity {
  readonly account: string;
  readonly arn: string;
}

/** An AWS service acting for one of a customer's resources. */
export interface ServicePrincipal {
  readonly service: string;
  readonly sourceArn: string;
  readonly account: string;
}

export type Principal = Identity | ServicePrincipal;

export interface Question {
  readonly principal: Principal;
  readonly action: string;
  readonly resource: string;
  readonly resourceAccount: string;
  readonly context: RequestContext;
  readonly identityPolicy: readonly Statement[];
  readonly resourcePolicy: readonly Statement[];
}

/** IAM's evaluation of identity and resource policies. */
export function isAllowed(question: Question): boolean {
  const { principal, action } = question;
  const applies = (statement: Statement): boolean => covers(statement, question);
  const byIdentity = question.identityPolicy.filter(applies);
  const toAccount = question.resourcePolicy.filter(
    (statement) => namesAccount(statement, principal) && applies(statement),
  );
  const toPrincipal = question.resourcePolicy.filter((statement) => names(statement, principal) && applies(statement));
  if ([...byIdentity, ...toAccount, ...toPrincipal].some(({ Effect }) => Effect === 'Deny')) return false;

  if ('service' in principal) return toPrincipal.length > 0;
  const both = byIdentity.length > 0 && toAccount.length + toPrincipal.length > 0;
  if (principal.account !== question.resourceAccount) return both;
  // Keys and roles do not trust their own account unless their policy says so.
  const mustAdmit = action.startsWith('kms:') || action === 'sts:AssumeRole';
  return toPrincipal.length > 0 || (mustAdmit ? both : byIdentity.length > 0);
}

function covers(statement: Statement, { action, resource, context }: Question): boolean {
  const hasAction = (patterns: OneOrMany<string> | undefined): boolean =>
    listOf(patterns).some((pattern) => matchesWildcard(pattern.toLowerCase(), action.toLowerCase()));
  const hasResource = (patterns: OneOrMany<string> | undefined): boolean =>
    listOf(patterns).some((pattern) => matchesWildcard(pattern, resource));
  return (
    (statement.Action ? hasAction(statement.Action) : !hasAction(statement.NotAction)) &&
    (statement.Resource ? hasResource(statement.Resource) : !hasResource(statement.NotResource)) &&
    conditionsHold(statement.Condition ?? {}, context)
  );
}

function names({ Principal }: Statement, principal: Principal): boolean {
  if (Principal === '*' || listOf(Principal?.AWS).includes('*')) return true;
  return 'service' in principal
    ? listOf(Principal?.Service).includes(principal.service)
    : listOf(Principal?.AWS).includes(principal.arn);
}

function namesAccount({ Principal }: Statement, principal: Principal): boolean {
  if (Principal === '*' || 'service' in principal) return false;
  return listOf(Principal?.AWS).some((name) =>
    [principal.account, `arn:aws:iam::${principal.account}:root`].includes(name),
  );
}
