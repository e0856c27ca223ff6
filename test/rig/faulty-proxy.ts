import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { close, listen } from './loopback.ts';
import { type EngineFailure, type Fault, ITEM_FAULTS, REFUSALS } from './proxy/faults.ts';

export interface ProxiedRequest {
  readonly method: string;
  /** With the query. */
  readonly path: string;
  readonly isBulk: boolean;
  readonly contentType: string;
  /** Inflated. */
  readonly body: Buffer;
}

interface Reply {
  readonly status: number;
  readonly text: string;
}

/** Stands between a client and a real cluster, and misbehaves on cue. */
export class FaultyProxy {
  url = '';
  /** Chooses the fault for a request, if any. The request waits for it. */
  decide: (request: ProxiedRequest) => Fault | undefined | Promise<Fault | undefined> = () => undefined;
  /** Chooses the items that an item fault strikes. */
  strikes: (item: number) => boolean = (item) => item % 2 === 0;
  /** If set, a request with any other `Authorization` header gets a 401. */
  authorization: string | undefined;
  readonly injected = new Map<Fault | 'wrong-credentials', number>();
  readonly #upstream: string;
  readonly #server = createServer({ keepAliveTimeout: 0 }, (request, response) =>
    // As when the cluster is down, or the client has gone.
    this.#serve(request, response).catch(() => response.destroy()),
  );

  private constructor(upstream: string) {
    this.#upstream = upstream;
  }

  static async start(upstream: string): Promise<FaultyProxy> {
    const proxy = new FaultyProxy(upstream);
    proxy.url = `http://127.0.0.1:${await listen(proxy.#server)}`;
    return proxy;
  }

  stop(): Promise<void> {
    return close(this.#server);
  }

  async #serve(incoming: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { method = 'GET', url: path = '/', headers } = incoming;
    const sent = await buffer(incoming);
    if (this.authorization && headers.authorization !== this.authorization) {
      this.#count('wrong-credentials');
      return answer(response, { status: 401, text: 'Unauthorized' });
    }
    const body = headers['content-encoding'] === 'gzip' ? gunzipSync(sent) : sent;
    const contentType = headers['content-type'] ?? 'application/json';
    const request = { method, path, body, contentType, isBulk: /\/_bulk(\?|$)/.test(path) };
    const fault = await this.decide(request);
    if (!fault) return answer(response, await this.#forward(request));

    this.#count(fault);
    if (fault === 'reset') return incoming.socket.resetAndDestroy();
    if (isIn(ITEM_FAULTS, fault)) return answer(response, await this.#failItems(request, ITEM_FAULTS[fault]));
    if (isIn(REFUSALS, fault)) {
      const { status, body: content } = REFUSALS[fault];
      return answer(response, { status, text: typeof content === 'string' ? content : JSON.stringify(content) });
    }
    const { status, text } = await this.#forward(request);
    const half = text.slice(0, text.length >> 1);
    switch (fault) {
      case '504':
        return answer(response, { status: 504, text: 'Gateway Time-out' });
      case 'reset-after':
        return incoming.socket.resetAndDestroy();
      case 'broken-json':
        return answer(response, { status, text: half });
      case 'cut-short':
        response.writeHead(status, { 'content-type': 'application/json', 'content-length': Buffer.byteLength(text) });
        return response.write(half, () => response.destroy());
      case 'time-out':
        return undefined;
    }
  }

  async #failItems(request: ProxiedRequest, failure: EngineFailure): Promise<Reply> {
    if (!request.isBulk) return { status: failure.status, text: JSON.stringify(failure) };
    const items = request.body.toString().match(/[^\n]+\n[^\n]+\n/g) ?? [];
    const struck = items.map((_, item) => this.strikes(item));
    const spared = items.filter((_, item) => !struck[item]).join('');
    const reply = spared
      ? await this.#forward({ ...request, body: Buffer.from(spared) })
      : { status: 200, text: '{"items":[]}' };
    if (reply.status !== 200) return reply;
    const written = (JSON.parse(reply.text).items as unknown[]).values();
    const results = struck.map((failed) => (failed ? { create: failure } : written.next().value));
    return { status: 200, text: JSON.stringify({ errors: true, items: results }) };
  }

  async #forward({ method, path, body, contentType }: ProxiedRequest): Promise<Reply> {
    const content = body.length > 0 && { body, headers: { 'content-type': contentType } };
    // `fetch` sends no body with GET, and the cluster takes POST wherever it takes that.
    const reply = await fetch(this.#upstream + path, {
      method: content && method === 'GET' ? 'POST' : method,
      ...content,
    });
    return { status: reply.status, text: await reply.text() };
  }

  #count(fault: Fault | 'wrong-credentials'): void {
    this.injected.set(fault, (this.injected.get(fault) ?? 0) + 1);
  }
}

function isIn<Table extends object>(table: Table, key: PropertyKey): key is keyof Table {
  return key in table;
}

function answer(response: ServerResponse, { status, text }: Reply): void {
  response.writeHead(status, { 'content-type': /^[[{]/.test(text) ? 'application/json' : 'text/html' }).end(text);
}
