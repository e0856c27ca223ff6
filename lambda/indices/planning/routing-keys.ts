import MurmurHash3 from 'imurmurhash';

/** The engines' default allows an index to be split up to this many shards. */
export const MOST_SHARDS: number = 1024;
/** Projects in one shard take different keys, so that a split parts them. */
const KEYS_PER_SHARD = 8;

/**
 * For each shard, routing values that lead to it. Elasticsearch 9.4 changed the function from a value's hash to its
 * shard, so only values on which both functions agree are used. Were there a third, only the balance would suffer.
 */
export function routingKeys(shards: number): string[][] {
  const factor = 2 ** Math.max(1, Math.floor(Math.log2(MOST_SHARDS / shards)));
  const keys = Array.from({ length: shards }, (): string[] => []);
  for (let candidate = 0, missing = shards * KEYS_PER_SHARD; missing > 0; candidate++) {
    const key = candidate.toString(36);
    const hash = MurmurHash3(Buffer.from(key, 'utf16le').toString('latin1')).result() | 0;
    const shard = Math.floor(modulo(hash, shards * factor) / factor);
    const found = keys[shard] as string[];
    // Above 32 shards, some have no value on which both agree. The older function decides then.
    if (found.length === KEYS_PER_SHARD || (shards <= factor && modulo(hash, shards) !== shard)) continue;
    found.push(key);
    missing--;
  }
  return keys;
}

function modulo(value: number, divisor: number): number {
  return ((value % divisor) + divisor) % divisor;
}
