/** Which account and region each part of a config belongs to. */
import type { BucketConfig } from './buckets.ts';
import type { ConfigProblem } from './problems.ts';
import type { Config } from './schema.ts';

export interface SourceSite {
  readonly account: string;
  readonly region: string;
  /** Its place in `sources.accounts`. */
  readonly index: number;
}

/** Each account and region that gets a source stack. The pipeline's own stack covers its own. */
export function sourceSites({ account, region, sources }: Config): SourceSite[] {
  return sources.accounts
    .flatMap(({ id, regions }, index) =>
      (regions ?? sources.regions ?? [region ?? '']).map((name) => ({ account: id, region: name, index })),
    )
    .filter((site) => site.account !== account || site.region !== region);
}

export function isAt(config: Config, bucket: BucketConfig, site: Pick<Config, 'account' | 'region'>): boolean {
  return (bucket.account ?? config.account) === site.account && (bucket.region ?? config.region) === site.region;
}

export function hasSourceStack(config: Config, bucket: BucketConfig): boolean {
  return sourceSites(config).some((site) => isAt(config, bucket, site));
}

/** The errors that show only when sections are read together. */
export function topologyProblems(config: Config): ConfigProblem[] {
  const problems: ConfigProblem[] = [];
  if (config.sources.organization || config.sources.accounts.length > 0) {
    for (const key of ['account', 'region'] as const) {
      if (!config[key]) problems.push({ path: [key], message: `missing: sources need to know the pipeline's ${key}` });
    }
  }
  const seen = new Set<string>();
  for (const { account, region, index } of sourceSites(config)) {
    const site = `${account} in ${region}`;
    if (seen.has(site)) problems.push({ path: ['sources', 'accounts', index], message: `${site} is listed twice` });
    seen.add(site);
  }
  for (const [index, bucket] of config.buckets.entries()) {
    const needsStack = bucket.create || (!['poll', 'none'].includes(bucket.notify) && !bucket.topic);
    if (!needsStack || isAt(config, bucket, config) || hasSourceStack(config, bucket)) continue;
    const message =
      "no stack is in this bucket's account and region: list them under sources.accounts, set the top-level account " +
      'and region if they are the same, or name a topic that gets its notifications';
    problems.push({ path: ['buckets', index], message });
  }
  if (config.destination.domain?.inVpc && (config.network?.subnets.length ?? 0) < 2) {
    problems.push({ path: ['destination', 'domain', 'inVpc'], message: 'give network, with subnets in two zones' });
  }
  return problems;
}
