import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';

/** Calls a function and waits for its result. What the function throws is thrown here. */
export function functionCaller(functionName: string): (event: object) => Promise<unknown> {
  const client = new LambdaClient({ maxAttempts: 5 });
  return async (event) => {
    const { FunctionError, Payload } = await client.send(
      new InvokeCommand({ FunctionName: functionName, Payload: JSON.stringify(event) }),
    );
    const result = JSON.parse(Payload?.transformToString() || 'null');
    if (FunctionError) throw new Error(`${result?.errorType ?? FunctionError}: ${result?.errorMessage}`);
    return result;
  };
}
