import { CfnOutput } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { STACK_OUTPUTS, type StackOutput } from '../lambda/config/outputs.ts';

export function addOutputs(scope: Construct, values: Partial<Record<StackOutput, string>>): void {
  for (const [key, value] of Object.entries(values)) {
    new CfnOutput(scope, `${key}Output`, { key, value, description: STACK_OUTPUTS[key as StackOutput] });
  }
}
