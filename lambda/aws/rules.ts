import type { Config } from '../config/schema.ts';
import { compileRules, type RuleSet } from '../rules/rule-set.ts';
import { readSecret } from './secrets.ts';

const OFFLINE_HASH_KEY = 'preview';

/** The config's rules, with the key for hashed redaction if it names one. Offline, hashes use a stand-in key. */
export async function loadRules(config: Config, { offline = false }: { offline?: boolean } = {}): Promise<RuleSet> {
  const { hashKeySecret } = config.redaction;
  return compileRules(config, hashKeySecret && (offline ? OFFLINE_HASH_KEY : await readSecret(hashKeySecret)));
}
