import { Option } from 'commander';
import type { StackOutput } from '../../lambda/config/outputs.ts';
import type { Config } from '../../lambda/config/schema.ts';

export interface StackOptions {
  readonly stack?: string;
}

export interface DeployedStack {
  readonly name: string;
  readonly account: string;
  readonly region: string;
  /** CloudFormation's, such as `UPDATE_COMPLETE`. */
  readonly status: string;
  /** A source stack has only some of them. */
  readonly outputs: Readonly<Partial<Record<StackOutput, string>>>;
  /** Throws if the stack has no such output. */
  output(key: StackOutput): string;
}

export function stackOption(): Option {
  return new Option('--stack <name>', "the deployed stack, by name or ARN (default: the config's name)").env(
    'LOGFERRY_STACK',
  );
}

/**
 * Finds the stack that `--stack` or the config names. Its region is the ARN's, else the config's for the config's own
 * stack, else the usual one of the AWS tools. SDK clients that are made after this call go to that region too.
 */
export async function stackFrom(options: StackOptions, config: Config): Promise<DeployedStack> {
  const wanted = options.stack ?? config.name;
  const namedRegion = wanted === config.name ? config.region : wanted.split(':')[3];
  const region = namedRegion ?? (process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION);
  if (region) process.env.AWS_REGION = region;

  const { describeStack } = await import('../../lambda/aws/cloudformation.ts');
  const found = await describeStack(wanted);
  const { name, outputs } = found;
  if (!outputs.StoreBucket) throw new Error(`the stack ${name} (${found.status}) has none of logferry's outputs`);
  return {
    ...found,
    output(key) {
      const value = outputs[key];
      if (!value) throw new Error(`the stack ${name} has no output ${key}: name the pipeline's stack with --stack`);
      return value;
    },
  };
}
