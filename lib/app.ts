import { Aws, CfnRule, Fn, Stack } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { parseConfig } from '../lambda/config/load.ts';
import type { ConfigInput } from '../lambda/config/schema.ts';
import { isAt, sourceSites } from '../lambda/config/topology.ts';
import { LogPipeline } from './log-pipeline.ts';
import { LogSource, type LogSourceProps } from './log-source.ts';

export interface Stacks {
  readonly pipeline: Stack;
  readonly sources: readonly Stack[];
}

/**
 * The stacks that a config describes: the pipeline's, one for each listed account and region, and for an organization
 * one that can be deployed in any of its accounts.
 */
export function defineStacks(scope: Construct, input: ConfigInput): Stacks {
  const config = parseConfig(input);
  const { name, account, region } = config;
  const pipeline = new Stack(scope, name, { env: { account, region }, description: 'logferry log pipeline' });
  new LogPipeline(pipeline, 'Pipeline', input);
  if (!account || !region) return { pipeline, sources: [] };

  const stackName = `${name}-source`;
  const description = `logferry source for the pipeline ${name} in ${account}, ${region}`;
  const shared: LogSourceProps = {
    pipeline: { account, region, stackName: name },
    logGroups: input.logGroups,
    polling: input.polling,
    health: input.health,
    // A key serves one region, so each source stack has its own.
    encryption: config.encryption.key ? { key: 'create' } : undefined,
  };

  const sources = sourceSites(config).map(({ index, ...env }) => {
    const stack = new Stack(scope, `${stackName}-${env.account}-${env.region}`, { stackName, env, description });
    const member = input.sources?.accounts?.[index];
    const { logGroups = input.logGroups, network } = typeof member === 'object' ? member : {};
    const buckets = config.buckets.filter((bucket) => isAt(config, bucket, env));
    new LogSource(stack, 'Source', { ...shared, logGroups, network, buckets });
    // Logs that are sent before the topic admits the account would have to be replayed.
    stack.addStackDependency(pipeline);
    return stack;
  });
  if (config.sources.organization) {
    const anywhere = new Stack(scope, stackName, { description });
    new LogSource(anywhere, 'Source', shared);
    const isBesidePipeline = Fn.conditionAnd(
      Fn.conditionEquals(Aws.ACCOUNT_ID, account),
      Fn.conditionEquals(Aws.REGION, region),
    );
    new CfnRule(anywhere, 'NotBesideThePipeline').addAssertion(
      Fn.conditionNot(isBesidePipeline),
      "The pipeline's stack already ships this account and region.",
    );
    sources.push(anywhere);
  }
  return { pipeline, sources };
}
