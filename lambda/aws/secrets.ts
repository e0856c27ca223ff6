import type { SecretsProvider } from '@aws-lambda-powertools/parameters/secrets';

const CACHE_SECONDS = 300;
const providers = new Map<string | undefined, SecretsProvider>();

/** The text of a Secrets Manager secret, by name or ARN. It is cached for five minutes unless `fresh` is set. */
export async function readSecret(id: string, { fresh = false }: { readonly fresh?: boolean } = {}): Promise<string> {
  const { SecretsProvider } = await import('@aws-lambda-powertools/parameters/secrets');
  const region = id.startsWith('arn:') ? id.split(':')[3] : undefined;
  const provider = providers.getOrInsertComputed(region, () => new SecretsProvider({ clientConfig: { region } }));
  const value = await provider.get(id, { maxAge: CACHE_SECONDS, forceFetch: fresh }).catch((cause: Error) => {
    throw new Error(`cannot read the secret ${id}: ${cause.message}`, { cause });
  });
  if (!value) throw new Error(`the secret ${id} is empty`);
  return typeof value === 'string' ? value : Buffer.from(value).toString();
}
