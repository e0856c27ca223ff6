import type { StackOutput } from '../../lambda/config/outputs.ts';
import type { ConfigInput } from '../../lambda/config/schema.ts';
import { defineStacks } from '../../lib/app.ts';
import type { Stack } from './cloudformation/stack.ts';
import type { LambdaFunction } from './lambda/function.ts';
import type { QueueMapping } from './lambda/queue-mapping.ts';
import type { Rig } from './rig.ts';
import type { ScratchCluster } from './scratch-cluster.ts';
import type { Queue } from './services/queue.ts';

/** One of logferry's stacks on the rig. Its parts are found by its outputs, as the CLI finds them. */
export class Deployment {
  readonly stack: Stack;
  readonly #rig: Rig;

  constructor(rig: Rig, stack: Stack) {
    this.#rig = rig;
    this.stack = stack;
  }

  get consumer(): LambdaFunction {
    return this.function('ConsumerFunction');
  }

  get forwarder(): LambdaFunction {
    return this.function('ForwarderFunction');
  }

  get subscriber(): LambdaFunction {
    return this.function('SubscriberFunction');
  }

  get queue(): Queue {
    return this.#rig.sqs.queue(this.output('QueueUrl'));
  }

  get deadLetters(): Queue {
    return this.#rig.sqs.queue(this.output('DeadLetterQueueUrl'));
  }

  get mapping(): QueueMapping {
    return [...this.#rig.lambda.mappings.values()].find(
      ({ settings }) => settings.queue === this.queue,
    ) as QueueMapping;
  }

  output(name: StackOutput): string {
    return this.stack.output(name);
  }

  function(output: StackOutput): LambdaFunction {
    return this.#rig.lambda.function(this.output(output), this.stack.account);
  }

  /** The keys in the stack's own bucket. */
  stored(prefix: string): string[] {
    return this.#rig.s3.keys(this.output('StoreBucket'), prefix);
  }
}

/** Deploys the stacks of a config into a scratch cluster, or updates them. The pipeline's comes first. */
export async function deploy(
  rig: Rig,
  { url, prefix }: Pick<ScratchCluster, 'url' | 'prefix'>,
  config: ConfigInput,
): Promise<[Deployment, ...Deployment[]]> {
  const input = { destination: { endpoint: url }, ...config, indices: { prefix, ...config.indices } };
  const stacks = await rig.deployApp((app) => defineStacks(app, input));
  await rig.settle();
  return stacks.map((stack) => new Deployment(rig, stack)) as [Deployment, ...Deployment[]];
}
