import type { Cloud } from '../cloud.ts';
import { type Api, AwsError, queryApi } from '../gateway/protocols.ts';
import { readAssembly } from './assembly.ts';
import { Stack } from './stack.ts';

export class CloudFormation {
  readonly #cloud: Cloud;
  readonly #stacks: Stack[] = [];

  constructor(cloud: Cloud) {
    this.#cloud = cloud;
  }

  /** Creates or updates every stack in a `cdk.out` folder. */
  async deploy(folder: string): Promise<Stack[]> {
    const deployed: Stack[] = [];
    for (const synthesized of readAssembly(folder)) {
      const existing = this.#find(synthesized.account, synthesized.name);
      const stack = existing ?? new Stack(this.#cloud, synthesized);
      if (!existing) this.#stacks.push(stack);
      await stack.deploy(synthesized);
      deployed.push(stack);
    }
    return deployed;
  }

  api(): Api {
    return queryApi({
      DescribeStacks: ({ StackName = '' }, { caller }) => {
        const stack = this.#find(caller.account, StackName);
        if (!stack) throw new AwsError('ValidationError', `Stack with id ${StackName} does not exist`);
        this.#cloud.iam.require(caller, 'cloudformation:DescribeStacks', stack.id);
        const Outputs = Object.entries(stack.outputs).map(([OutputKey, OutputValue]) => ({ OutputKey, OutputValue }));
        return { Stacks: [{ StackId: stack.id, StackName: stack.name, StackStatus: 'CREATE_COMPLETE', Outputs }] };
      },
    });
  }

  #find(account: string, name: string): Stack | undefined {
    return this.#stacks.find(
      (stack) => stack.account === account && stack.resources.size > 0 && [stack.name, stack.id].includes(name),
    );
  }
}
