import { randomUUID } from 'node:crypto';
import { accountOf } from '../arn.ts';
import type { Cloud } from '../cloud.ts';
import { loopbackEnvironment } from '../environment.ts';
import { roleIdentity } from '../iam/iam.ts';
import type { Identity } from '../iam/policy.ts';
import type { AsyncSettings } from './async-invocations.ts';
import { type Metric, metricsIn } from './embedded-metrics.ts';
import type { Outcome } from './messages.ts';
import { Sandbox } from './sandbox.ts';

const MOST_HOPS = 16;
const UNRESERVED_CONCURRENCY = 5;

export interface FunctionSettings {
  readonly arn: string;
  readonly name: string;
  readonly file: string;
  readonly exportName: string;
  readonly role: string;
  readonly environment: Record<string, string>;
  readonly timeoutMs: number;
  readonly memoryMiB: number;
  readonly logGroup: string;
  readonly reservedConcurrency: number | undefined;
  readonly allowsLoops: boolean;
}

export interface Invocation extends Outcome {
  readonly event: unknown;
  /** Its place in a chain of invocations, from 1. */
  readonly hops: number;
}

export class LambdaFunction {
  settings: FunctionSettings;
  asyncSettings: AsyncSettings = {};
  /** Those that have ended. */
  readonly invocations: Invocation[] = [];
  /** All that it has written to stdout and stderr. */
  readonly output: string[] = [];
  /** See `FunctionClock`. */
  skipSleeps = false;
  readonly #cloud: Cloud;
  /** Each sandbox has an identity of its own, by which its calls can be told from others'. */
  readonly #sandboxes = new Map<Sandbox, Identity>();
  readonly #busy = new Set<Sandbox>();

  constructor(cloud: Cloud, settings: FunctionSettings) {
    this.#cloud = cloud;
    this.settings = settings;
    cloud.clock.onSkip((ms) => {
      for (const sandbox of this.#busy) sandbox.skip(ms);
    });
  }

  get running(): number {
    return this.#busy.size;
  }

  /** Lambda would scale further, but a small machine cannot. */
  hasRoom(limit = UNRESERVED_CONCURRENCY): boolean {
    return this.running < Math.min(limit, this.settings.reservedConcurrency ?? Infinity);
  }

  /** Whether loop detection would drop an invocation that this many others led to. */
  blocks(hops: number): boolean {
    return hops >= MOST_HOPS && !this.settings.allowsLoops;
  }

  get metrics(): Metric[] {
    return this.output.flatMap(metricsIn);
  }

  /** The sum of an embedded metric. */
  total(name: string): number {
    return this.metrics.reduce((sum, metric) => sum + (metric.name === name ? metric.value : 0), 0);
  }

  async invoke(event: unknown, priorHops = 0): Promise<Invocation> {
    const { arn, name, timeoutMs } = this.settings;
    const hops = priorHops + 1;
    if (this.blocks(priorHops)) {
      this.#cloud.report(`Lambda's loop detection dropped an invocation of ${name}`);
      return { event, hops, durationMs: 0, error: { errorType: 'RecursiveInvocationException', errorMessage: name } };
    }
    const sandbox =
      [...this.#sandboxes.keys()].find((warm) => warm.reusable && !this.#busy.has(warm)) ?? this.#coldStart();
    this.#busy.add(sandbox);
    const { lines, ...outcome } = await sandbox.invoke(() => {
      const time = { timeoutMs, skippedMs: this.#cloud.clock.skippedMs, skipSleeps: this.skipSleeps };
      return { type: 'invoke', event, requestId: randomUUID(), arn, hops, ...time };
    });
    const invocation = { ...outcome, event, hops };
    this.invocations.push(invocation);
    this.#log(outcome.error ? [...lines, JSON.stringify(outcome.error)] : lines);
    this.#busy.delete(sandbox);
    return invocation;
  }

  /** Invocations under way finish as they are. Later ones start cold. */
  update(settings: FunctionSettings): void {
    this.settings = settings;
    for (const sandbox of this.#sandboxes.keys()) sandbox.reusable = false;
  }

  /** Kills the invocations under way, or only the one that made a call, as running out of memory would. */
  async crash(caller?: Identity): Promise<void> {
    const doomed = [...this.#busy].filter((sandbox) => !caller || this.#sandboxes.get(sandbox) === caller);
    await Promise.all(doomed.map((sandbox) => sandbox.kill()));
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#sandboxes.keys()].map((sandbox) => sandbox.kill()));
  }

  #coldStart(): Sandbox {
    const { name, role, memoryMiB, logGroup } = this.settings;
    const identity = roleIdentity(role);
    const environment = {
      ...this.#cloud.functionEnvironment,
      ...this.settings.environment,
      ...loopbackEnvironment(this.#cloud.endpoint),
      AWS_ACCESS_KEY_ID: this.#cloud.iam.issueAccessKey(identity),
      AWS_SESSION_TOKEN: 'local',
      AWS_LAMBDA_FUNCTION_NAME: name,
      AWS_LAMBDA_FUNCTION_VERSION: '$LATEST',
      AWS_LAMBDA_FUNCTION_MEMORY_SIZE: String(memoryMiB),
      AWS_LAMBDA_LOG_GROUP_NAME: logGroup,
      AWS_LAMBDA_LOG_STREAM_NAME: randomUUID(),
      TZ: 'UTC',
    };
    const sandbox = new Sandbox({ ...this.settings, environment });
    this.#sandboxes.set(sandbox, identity);
    return sandbox;
  }

  /** Output goes to the function's log group, so that a pipeline that feeds on its own logs would do so here too. */
  #log(lines: string[]): void {
    const { arn, name, role, logGroup } = this.settings;
    const logs = this.#cloud.logs(accountOf(arn));
    const may = (action: string): boolean =>
      this.#cloud.iam.check(roleIdentity(role), action, logs.arnOf(`${logGroup}:log-stream:${name}`));
    for (const line of lines) this.output.push(line);
    if (!logs.groups.has(logGroup) && may('logs:CreateLogGroup')) logs.createGroup(logGroup);
    if (logs.groups.has(logGroup) && may('logs:CreateLogStream') && may('logs:PutLogEvents')) {
      logs.write(logGroup, name, [`START ${name}`, ...lines]);
    }
  }
}
