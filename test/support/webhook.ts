import { createServer, type IncomingHttpHeaders } from 'node:http';
import { json } from 'node:stream/consumers';
import type { Notice } from '../../lambda/alerts/notice.ts';
import { close, listen } from '../rig/loopback.ts';

export interface Webhook {
  url: string;
  /** What it answers. */
  status: number;
  /** The requests that it accepted. */
  readonly received: { path: string | undefined; headers: IncomingHttpHeaders; body: Notice }[];
  refused: number;
  stop(): Promise<void>;
}

export async function startWebhook(): Promise<Webhook> {
  const hook: Webhook = { url: '', status: 200, received: [], refused: 0, stop: () => close(server) };
  const server = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    const body = (await json(request)) as Notice;
    if (hook.status === 200) hook.received.push({ path: request.url, headers: request.headers, body });
    else hook.refused++;
    response.writeHead(hook.status, { location: '/elsewhere' }).end(`you asked for ${request.url}`);
  });
  hook.url = `http://127.0.0.1:${await listen(server)}`;
  return hook;
}
