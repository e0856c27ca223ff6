import type { Server } from 'node:http';
import { text } from 'node:stream/consumers';
import { regionalArn } from '../arn.ts';
import type { Cloud } from '../cloud.ts';
import { type Api, AwsError, type Call, failAsJson } from '../gateway/protocols.ts';
import type { Principal } from '../iam/policy.ts';
import { close, listen } from '../loopback.ts';
import type { Message } from '../services/queue.ts';
import { AsyncInvocations } from './async-invocations.ts';
import type { LambdaFunction } from './function.ts';
import { functionUrlServer } from './function-url.ts';
import type { QueueMapping } from './queue-mapping.ts';

const POLL_MS = 10;

export class Lambda {
  readonly functions = new Map<string, LambdaFunction>();
  readonly mappings = new Map<string, QueueMapping>();
  readonly #cloud: Cloud;
  readonly #urlServers: Server[] = [];
  readonly #asynchronous: AsyncInvocations;
  readonly #polling = setInterval(() => {
    for (const source of [this.#asynchronous, ...this.mappings.values()]) source.poll();
  }, POLL_MS).unref();

  constructor(cloud: Cloud) {
    this.#cloud = cloud;
    this.#asynchronous = new AsyncInvocations(cloud);
  }

  /** Until any function has work: 0 while one is at work, and infinite if none will have any. */
  get waitMs(): number {
    if ([...this.functions.values()].some(({ running }) => running > 0)) return 0;
    return Math.min(...[this.#asynchronous, ...this.mappings.values()].map(({ waitMs }) => waitMs));
  }

  function(nameOrArn: string, account = ''): LambdaFunction {
    const arn = nameOrArn.startsWith('arn:') ? nameOrArn : regionalArn('lambda', account, `function:${nameOrArn}`);
    const found = this.functions.get(arn);
    if (!found) throw new AwsError('ResourceNotFoundException', `There is no function ${arn}`, 404);
    return found;
  }

  invokeLater(invoker: Principal, arn: string, message: Message): void {
    this.#cloud.iam.require(invoker, 'lambda:InvokeFunction', arn);
    this.#asynchronous.add(this.function(arn), message);
  }

  /** Returns the function's URL. */
  async serveUrl(target: LambdaFunction): Promise<string> {
    const server = functionUrlServer(target);
    this.#urlServers.push(server);
    return `http://127.0.0.1:${await listen(server)}/`;
  }

  async stop(): Promise<void> {
    clearInterval(this.#polling);
    await Promise.all(this.#urlServers.map(close));
    await Promise.all([...this.functions.values()].map((deployed) => deployed.stop()));
  }

  api(): Api {
    return { serve: (call) => this.#serve(call), fail: failAsJson };
  }

  async #serve({ caller, hops, request, response }: Call): Promise<void> {
    const url = new URL(request.url ?? '', this.#cloud.endpoint);
    if (/event-source-mappings\/?$/.test(url.pathname)) {
      const listed = this.function(url.searchParams.get('FunctionName') ?? '', caller.account);
      const mappings = [...this.mappings.values()].filter(({ settings }) => settings.target === listed);
      const EventSourceMappings = mappings.map(({ enabled }) => ({ State: enabled ? 'Enabled' : 'Disabled' }));
      return void response.end(JSON.stringify({ EventSourceMappings }));
    }
    const name = /^\/2015-03-31\/functions\/([^/]+)\/invocations$/.exec(request.url ?? '')?.[1];
    if (!name) throw new Error(`The rig does not model Lambda's ${request.method} ${request.url}`);
    const target = this.function(decodeURIComponent(name), caller.account);
    const body = await text(request);
    if (request.headers['x-amz-invocation-type'] === 'Event') {
      this.invokeLater(caller, target.settings.arn, { body, hops });
      response.writeHead(202).end();
      return;
    }
    this.#cloud.iam.require(caller, 'lambda:InvokeFunction', target.settings.arn);
    const { result = null, error } = await target.invoke(JSON.parse(body || '{}'), hops);
    response.writeHead(200, error && { 'x-amz-function-error': 'Unhandled' }).end(JSON.stringify(error ?? result));
  }
}
