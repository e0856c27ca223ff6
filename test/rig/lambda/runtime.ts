/** The process that a function runs in. Usage: runtime.ts FILE EXPORT */
import { pathToFileURL } from 'node:url';
import { installFunctionClock } from './function-clock.ts';
import {
  END_OF_OUTPUT,
  type FromFunction,
  type Outcome,
  type Request,
  TIMED_OUT,
  type ToFunction,
} from './messages.ts';

const clock = installFunctionClock();
const [file = '', name = ''] = process.argv.slice(2);
const handler = (await import(pathToFileURL(file).href))[name];
if (handler.length > 2) throw new Error('Runtime.CallbackHandlerDeprecated');

function tell(message: FromFunction): void {
  process.send?.(message);
}

async function invoke({ event, requestId, arn, hops, timeoutMs, skippedMs, skipSleeps }: Request): Promise<void> {
  clock.skip(skippedMs - clock.skippedMs);
  clock.skipSleeps = skipSleeps;
  // The SDK passes this on by itself, which is how Lambda follows a chain of invocations.
  process.env._X_AMZN_TRACE_ID = `Root=1-00000000-${requestId.replaceAll('-', '').slice(0, 24)};Sampled=0;Lineage=${hops}`;
  const start = Date.now();
  const context = {
    awsRequestId: requestId,
    invokedFunctionArn: arn,
    functionName: process.env.AWS_LAMBDA_FUNCTION_NAME,
    functionVersion: '$LATEST',
    memoryLimitInMB: process.env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE,
    logGroupName: process.env.AWS_LAMBDA_LOG_GROUP_NAME,
    logStreamName: process.env.AWS_LAMBDA_LOG_STREAM_NAME,
    getRemainingTimeInMillis: () => Math.max(0, start + timeoutMs - Date.now()),
  };
  const deadline = Promise.withResolvers<Pick<Outcome, 'error'>>();
  const timer = setTimeout(() => deadline.resolve({ error: TIMED_OUT }), timeoutMs);
  const running = (async () => ({ result: await handler(event, context) }))().catch((error) => ({
    error: { errorType: String(error?.name), errorMessage: String(error?.message) },
  }));
  const outcome = await Promise.race([running, deadline.promise]);
  clearTimeout(timer);
  process.stdout.write(`${END_OF_OUTPUT}\n`);
  tell({
    type: 'done',
    ...outcome,
    durationMs: Date.now() - start,
    peakMemoryMiB: process.resourceUsage().maxRSS / 1024,
  });
}

process.on('message', (message: ToFunction) => (message.type === 'skip' ? clock.skip(message.ms) : invoke(message)));
process.on('disconnect', () => process.exit());
tell({ type: 'ready' });
