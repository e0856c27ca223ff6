import { createHash, timingSafeEqual } from 'node:crypto';
import type { CollectorConfig } from '../config/collector.ts';
import { globSelector } from '../rules/patterns/selector.ts';
import { Refusal } from './refusal.ts';

/** Anyone can try tokens, so one that could be guessed is never accepted. */
export const SHORTEST_TOKEN = 16;
/** Also the most often that a stranger's wrong tokens can have a secret read. */
const TOKEN_LIFETIME_MS = 60_000;
const RETRY_SECRET_MS = 5000;

export interface SenderServices {
  readSecret(id: string): Promise<string>;
  now(): number;
  warn(message: string, details: Record<string, string>): void;
}

interface Tokens {
  /** Undefined if the secret has never been read. */
  readonly digests: readonly Buffer[] | undefined;
  readonly expires: number;
}

export function tokensIn(secret: string): string[] {
  return secret.split(/[\r\n]/).flatMap((line) => (line.trim().length >= SHORTEST_TOKEN ? line.trim() : []));
}

/** Knows who holds which token, and which projects each may write to. */
export class Senders {
  readonly #senders: CollectorConfig['senders'];
  readonly #services: SenderServices;
  readonly #tokens = new Map<string, Tokens>();

  constructor(senders: CollectorConfig['senders'], services: SenderServices) {
    this.#senders = senders;
    this.#services = services;
  }

  /** The name of the sender that an `Authorization` header proves, if that sender may write to the project. */
  async admit(authorization: string | undefined, project: string): Promise<string> {
    const token = tokenIn(authorization ?? '');
    if (!token) throw unauthorized('send a token, as "Authorization: Bearer TOKEN"');
    const given = digestOf(token);
    const known = await Promise.all(
      Object.entries(this.#senders).map(async ([name, { secret, projects = [name] }]) => ({
        name,
        digests: (await this.#tokensOf(secret)).digests,
        mayWrite: projects.some((glob) => globSelector(glob).match(project) !== undefined),
      })),
    );
    const holders = known.filter(({ digests }) => digests?.some((digest) => timingSafeEqual(digest, given)));
    const sender = holders.find(({ mayWrite }) => mayWrite);
    if (sender) return sender.name;
    // A sender drops what is refused for good, and this token may be in the secret that could not be read.
    if (known.some(({ digests, mayWrite }) => mayWrite && !digests)) throw new Error("cannot read a sender's secret");
    if (holders.length === 0) throw unauthorized('the token is not known');
    throw new Refusal(403, `this token may not write to the project ${project}`);
  }

  async #tokensOf(secret: string): Promise<Tokens> {
    const { readSecret, now, warn } = this.#services;
    let tokens = this.#tokens.get(secret);
    if (tokens && now() < tokens.expires) return tokens;
    try {
      const digests = tokensIn(await readSecret(secret)).map(digestOf);
      if (digests.length === 0) warn(`the secret holds no token of ${SHORTEST_TOKEN} characters or more`, { secret });
      tokens = { digests, expires: now() + TOKEN_LIFETIME_MS };
    } catch (error) {
      // The old tokens are not kept: deleting the secret is one way to revoke them.
      warn('cannot read the secret', { secret, reason: (error as Error).message });
      tokens = { digests: undefined, expires: now() + RETRY_SECRET_MS };
    }
    this.#tokens.set(secret, tokens);
    return tokens;
  }
}

/** Some appenders can send only a user and a password. The password is then the token. */
function tokenIn(authorization: string): string | undefined {
  const [, scheme = '', value = ''] = /^(bearer|basic) +(.+)$/i.exec(authorization.trim()) ?? [];
  if (scheme.toLowerCase() !== 'basic') return value;
  const login = Buffer.from(value, 'base64').toString();
  return login.slice(login.indexOf(':') + 1);
}

function digestOf(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}

function unauthorized(message: string): Refusal {
  return new Refusal(401, message, { 'www-authenticate': 'Bearer, Basic realm="logferry"' });
}
