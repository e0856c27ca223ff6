import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';

/** Hands an event to a function without waiting for the result. */
export async function invokeLater(functionName: string, event: unknown): Promise<void> {
  await new LambdaClient().send(
    new InvokeCommand({ FunctionName: functionName, InvocationType: 'Event', Payload: JSON.stringify(event) }),
  );
}
