import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App } from 'aws-cdk-lib';
import { DEFAULT_ACCOUNT } from './arn.ts';
import { Cloud } from './cloud.ts';
import type { Stack } from './cloudformation/stack.ts';
import { loopbackEnvironment, REGION } from './environment.ts';
import { administrator } from './iam/iam.ts';
import { listen } from './loopback.ts';
import { loadFauxqs } from './services/fauxqs.ts';
import { until } from './until.ts';

/** `seed` fixes the order in which queues hand out messages. */
export async function startRig(seed = 1): Promise<Rig> {
  // Closing an idle connection just as a client reuses it would be a fault that no test asked for.
  const server = createServer({ keepAliveTimeout: 0 });
  return new Rig(server, await listen(server), await loadFauxqs(seed));
}

/** A local AWS that deploys CDK apps and runs their functions. */
export class Rig extends Cloud {
  readonly #folder = mkdtempSync(join(tmpdir(), 'logferry-rig-'));

  /** Synthesizes an app, then creates or updates its stacks. */
  deployApp(define: (app: App) => void): Promise<Stack[]> {
    const app = new App({
      outdir: mkdtempSync(join(this.#folder, 'cdk.out-')),
      stackTraces: false,
      treeMetadata: false,
    });
    define(app);
    return this.cloudFormation.deploy(app.synth().directory);
  }

  /** The environment in which a program, such as the CLI, acts as an account's administrator. */
  environment(account = DEFAULT_ACCOUNT): Record<string, string> {
    return {
      ...loopbackEnvironment(this.endpoint),
      AWS_ACCESS_KEY_ID: this.iam.issueAccessKey(administrator(account)),
    };
  }

  /** The same for an SDK client in this process. */
  clientConfig(account = DEFAULT_ACCOUNT): {
    endpoint: string;
    region: string;
    credentials: { accessKeyId: string; secretAccessKey: string };
  } {
    const accessKeyId = this.iam.issueAccessKey(administrator(account));
    return { endpoint: this.endpoint, region: REGION, credentials: { accessKeyId, secretAccessKey: 'local' } };
  }

  /** Runs until no function has work left, skipping the time in which all only wait. Throws on any problem. */
  settle(timeoutMs?: number): Promise<void> {
    return this.#run(Infinity, timeoutMs);
  }

  /** Lets a stretch of time pass in the same way. */
  advance(ms: number, timeoutMs?: number): Promise<void> {
    return this.#run(this.clock.now() + ms, timeoutMs);
  }

  /** Moves the clock on to when a function next has work, or to `end`. Returns by how much: infinite if to neither. */
  skipIdleTime(end = Infinity): number {
    const ms = Math.min(this.lambda.waitMs, end - this.clock.now());
    if (ms > 0 && ms < Infinity) this.clock.skip(ms);
    return ms;
  }

  /** For a test that expects problems: they no longer fail it. */
  takeProblems(): string[] {
    const problems = [...this.problems];
    this.problems.clear();
    return problems;
  }

  assertNoProblems(): void {
    if (this.problems.size > 0) throw new Error(this.takeProblems().join('\n'));
  }

  override async stop(): Promise<void> {
    await super.stop();
    rmSync(this.#folder, { recursive: true, force: true });
  }

  async #run(end: number, timeoutMs: number | undefined): Promise<void> {
    const step = (): boolean => {
      this.assertNoProblems();
      return this.skipIdleTime(end) === Infinity || this.clock.now() >= end;
    };
    await until(() => `the functions to finish. Their last output:\n${this.#lastOutput()}`, step, {
      timeoutMs,
      everyMs: 5,
    });
  }

  #lastOutput(): string {
    return [...this.lambda.functions.values()].flatMap(({ output }) => output.slice(-5)).join('\n');
  }
}
