/** What the rig and a function's process say to each other. */

export interface Request {
  readonly type: 'invoke';
  readonly event: unknown;
  readonly requestId: string;
  readonly arn: string;
  readonly hops: number;
  readonly timeoutMs: number;
  /** The rig's clock. */
  readonly skippedMs: number;
  readonly skipSleeps: boolean;
}

export type ToFunction = Request | { readonly type: 'skip'; readonly ms: number };

export interface FunctionError {
  readonly errorType: string;
  readonly errorMessage: string;
}

export interface Outcome {
  readonly result?: unknown;
  readonly error?: FunctionError;
  /** By the function's own clock, as it would be billed. */
  readonly durationMs: number;
  readonly peakMemoryMiB?: number;
}

export type FromFunction = { readonly type: 'ready' } | ({ readonly type: 'done' } & Outcome);

export const TIMED_OUT: FunctionError = { errorType: 'Sandbox.Timedout', errorMessage: 'Task timed out' };
/** Ends an invocation's output, which travels apart from its result. */
export const END_OF_OUTPUT = '\u0004';
