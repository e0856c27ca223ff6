import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { close, listen } from '../../test/rig/loopback.ts';

export interface Server {
  readonly url: string;
  close(): Promise<void>;
}

export async function serve(
  answer: (request: IncomingMessage, response: ServerResponse, url: URL) => Promise<void>,
): Promise<Server> {
  // A side waits while the other runs, and must find its connections as it left them.
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    answer(request, response, new URL(request.url ?? '/', 'http://127.0.0.1')).catch((error: Error) => {
      if (response.headersSent) response.destroy();
      else replyJson(response, 500, JSON.stringify({ error: { reason: error.message }, message: error.message }));
    });
  });
  return { url: `http://127.0.0.1:${await listen(server)}`, close: () => close(server) };
}

export function replyJson(response: ServerResponse, status: number, json: string): void {
  response.writeHead(status, { 'content-type': 'application/json', 'content-length': Buffer.byteLength(json) });
  response.end(json);
}
