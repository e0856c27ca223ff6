import { RemovalPolicies, RemovalPolicy, Stack } from 'aws-cdk-lib';
import {
  AccountRecovery,
  CfnIdentityPool,
  CfnIdentityPoolRoleAttachment,
  CfnUserPoolUser,
  Mfa,
  UserPool,
} from 'aws-cdk-lib/aws-cognito';
import { CompositePrincipal, ManagedPolicy, Role, ServicePrincipal, WebIdentityPrincipal } from 'aws-cdk-lib/aws-iam';
import type { CfnDomain } from 'aws-cdk-lib/aws-opensearchservice';
import { Construct } from 'constructs';
import { acknowledge } from './grants.ts';
import { addOutputs } from './outputs.ts';
import { stackSuffix } from './site.ts';

export interface SignInProps {
  /** Email addresses. */
  readonly developers: readonly string[];
}

/** Sign-in to Dashboards through Cognito, by invitation only. It is kept with the domain, which needs it. */
export class SignIn extends Construct {
  readonly cognitoOptions: CfnDomain.CognitoOptionsProperty;
  readonly developerRoleArn: string;

  constructor(scope: Construct, id: string, { developers }: SignInProps) {
    super(scope, id);
    const { account } = Stack.of(this);
    const kept = new Construct(this, 'Pools');
    const users = new UserPool(kept, 'Users', {
      selfSignUpEnabled: false,
      signInAliases: { email: true },
      signInCaseSensitive: false,
      accountRecovery: AccountRecovery.EMAIL_ONLY,
      mfa: Mfa.OPTIONAL,
      mfaSecondFactor: { otp: true, sms: false },
      passwordPolicy: {
        minLength: 12,
        requireLowercase: true,
        requireUppercase: true,
        requireDigits: true,
        requireSymbols: true,
      },
    });
    users.addDomain('Domain', { cognitoDomain: { domainPrefix: `logferry-${account}-${stackSuffix(this)}` } });
    acknowledge(users, 'COG2', 'One-time codes are on offer; teams that require them federate their own provider.');
    for (const rule of ['COG3', 'COG8'])
      acknowledge(users, rule, 'Threat protection is a paid plan, left to the owner.');

    // OpenSearch Service adds its own app client to both pools.
    const identities = new CfnIdentityPool(kept, 'Identities', { allowUnauthenticatedIdentities: false });
    const developer = new Role(kept, 'Developer', {
      assumedBy: new WebIdentityPrincipal('cognito-identity.amazonaws.com', {
        StringEquals: { 'cognito-identity.amazonaws.com:aud': identities.ref },
        'ForAnyValue:StringLike': { 'cognito-identity.amazonaws.com:amr': 'authenticated' },
      }),
    });
    new CfnIdentityPoolRoleAttachment(kept, 'Roles', {
      identityPoolId: identities.ref,
      roles: { authenticated: developer.roleArn },
    });
    const service = new Role(kept, 'Service', {
      // The service has gone by both names.
      assumedBy: new CompositePrincipal(
        ...['opensearchservice', 'es'].map((name) =>
          new ServicePrincipal(`${name}.amazonaws.com`).withConditions({
            StringEquals: { 'aws:SourceAccount': account },
          }),
        ),
      ),
      managedPolicies: [ManagedPolicy.fromAwsManagedPolicyName('AmazonOpenSearchServiceCognitoAccess')],
    });
    acknowledge(service, 'IAM4', 'This is the policy that OpenSearch Service prescribes for setting up Cognito.');
    RemovalPolicies.of(kept).apply(RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE);

    for (const email of new Set(developers.map((address) => address.toLowerCase()))) {
      new CfnUserPoolUser(this, `User ${email}`, {
        userPoolId: users.userPoolId,
        username: email,
        desiredDeliveryMediums: ['EMAIL'],
        userAttributes: [
          { name: 'email', value: email },
          { name: 'email_verified', value: 'true' },
        ],
      });
    }
    this.developerRoleArn = developer.roleArn;
    this.cognitoOptions = {
      enabled: true,
      userPoolId: users.userPoolId,
      identityPoolId: identities.ref,
      roleArn: service.roleArn,
    };
    addOutputs(this, { UserPoolId: users.userPoolId });
  }
}
