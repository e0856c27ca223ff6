import { type ChildProcess, fork } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { END_OF_OUTPUT, type FromFunction, type Outcome, type Request, TIMED_OUT } from './messages.ts';

const RUNTIME = fileURLToPath(new URL('runtime.ts', import.meta.url));

export interface SandboxOptions {
  readonly file: string;
  readonly exportName: string;
  readonly environment: Record<string, string>;
  readonly memoryMiB: number;
}

/** One execution environment: a process that takes one invocation at a time and stays warm between them. */
export class Sandbox {
  reusable = true;
  readonly #child: ChildProcess;
  readonly #ready = Promise.withResolvers<void>();
  readonly #ended: Promise<Outcome>;
  #done = Promise.withResolvers<Outcome>();
  #outputEnded = Promise.withResolvers<void>();
  #lines: string[] = [];

  constructor({ file, exportName, environment, memoryMiB }: SandboxOptions) {
    this.#child = fork(RUNTIME, [file, exportName], {
      env: environment,
      execArgv: [`--max-old-space-size=${memoryMiB}`],
      silent: true,
    });
    this.#child.on('message', (message: FromFunction) => {
      if (message.type === 'ready') this.#ready.resolve();
      else this.#done.resolve(message);
    });
    // A message to a process that has just been killed fails, and `close` tells of that.
    this.#child.on('error', () => {});
    for (const input of [this.#child.stdout, this.#child.stderr] as Readable[]) {
      createInterface({ input }).on('line', (line) => {
        if (line === END_OF_OUTPUT) this.#outputEnded.resolve();
        else this.#lines.push(line);
      });
    }
    this.#ended = new Promise((resolve) =>
      this.#child.on('close', (code, signal) => {
        this.reusable = false;
        resolve({
          error: { errorType: 'Runtime.ExitError', errorMessage: `Exited with ${signal ?? code}` },
          durationMs: 0,
        });
      }),
    );
  }

  /** `makeRequest` is called once the process is ready, since a cold start takes none of the invocation's time. */
  async invoke(makeRequest: () => Request): Promise<Outcome & { readonly lines: string[] }> {
    this.#done = Promise.withResolvers();
    this.#outputEnded = Promise.withResolvers();
    await Promise.race([this.#ready.promise, this.#ended]);
    const request = makeRequest();
    this.#child.send(request);
    // The runtime keeps the deadline itself, unless the handler never yields.
    const backstop = setTimeout(() => {
      this.#done.resolve({ error: TIMED_OUT, durationMs: request.timeoutMs });
      this.#outputEnded.resolve();
    }, request.timeoutMs + 1000);
    const outcome = await Promise.race([this.#outputEnded.promise.then(() => this.#done.promise), this.#ended]);
    clearTimeout(backstop);
    if (outcome.error?.errorType === TIMED_OUT.errorType) await this.kill();
    return { ...outcome, lines: this.#lines.splice(0) };
  }

  skip(ms: number): void {
    this.#child.send({ type: 'skip', ms });
  }

  async kill(): Promise<void> {
    this.reusable = false;
    this.#child.kill('SIGKILL');
    await this.#ended;
  }
}
