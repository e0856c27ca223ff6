import { DEFAULT_ACCOUNT, regionalArn } from '../arn.ts';
import type { Cloud } from '../cloud.ts';
import { type Api, AwsError, jsonApi } from '../gateway/protocols.ts';
import { TO_DECRYPT } from '../iam/iam.ts';

/** Secrets Manager ends an ARN with six characters of its own, which a policy must allow for. */
const ARN_SUFFIX = '-a1B2c3';

export class Secrets {
  readonly #cloud: Cloud;
  readonly #values = new Map<string, string>();

  constructor(cloud: Cloud) {
    this.#cloud = cloud;
  }

  /** Creates or rotates a secret, and returns its ARN. */
  put(name: string, value: string, account = DEFAULT_ACCOUNT): string {
    const arn = regionalArn('secretsmanager', account, `secret:${name}${ARN_SUFFIX}`);
    this.#values.set(arn, value);
    return arn;
  }

  /** Finds a secret by its name, or by its ARN with or without the suffix. */
  find(id: string, account = DEFAULT_ACCOUNT): { ARN: string; SecretString: string } {
    const given = id.startsWith('arn:') ? id : regionalArn('secretsmanager', account, `secret:${id}`);
    const ARN = this.#values.has(given) ? given : given + ARN_SUFFIX;
    const SecretString = this.#values.get(ARN);
    if (SecretString === undefined) throw new AwsError('ResourceNotFoundException', `There is no secret ${id}`);
    return { ARN, SecretString };
  }

  api(): Api {
    return jsonApi({
      GetSecretValue: ({ SecretId }: { SecretId: string }, { caller }) => {
        const secret = this.find(SecretId, caller.account);
        this.#cloud.iam.require(caller, 'secretsmanager:GetSecretValue', secret.ARN, { keyActions: TO_DECRYPT });
        return secret;
      },
    });
  }
}
