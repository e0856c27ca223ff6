import { createServer, type IncomingMessage, type Server } from 'node:http';
import { buffer } from 'node:stream/consumers';
import type { LambdaFunction } from './function.ts';

const LARGEST_EVENT = 6 * 2 ** 20;
const TEXT_TYPES = /^(text\/|application\/(json|xml|javascript))/;

interface Answer {
  readonly statusCode: number;
  readonly headers?: Record<string, string>;
  readonly body: string;
}

/** A function URL that anyone may call. */
export function functionUrlServer(target: LambdaFunction): Server {
  return createServer(async (request, response) => {
    const { statusCode, headers, body } = await answer(target, request);
    response.writeHead(statusCode, headers).end(body);
  });
}

async function answer(target: LambdaFunction, request: IncomingMessage): Promise<Answer> {
  const { headers, method, url = '' } = request;
  const isBase64Encoded = 'content-encoding' in headers || !TEXT_TYPES.test(headers['content-type'] ?? '');
  const body = (await buffer(request)).toString(isBase64Encoded ? 'base64' : 'utf8') || undefined;
  const event = { rawPath: url.split('?')[0], headers, requestContext: { http: { method } }, body, isBase64Encoded };
  if (Buffer.byteLength(JSON.stringify(event)) > LARGEST_EVENT) return { statusCode: 413, body: 'Request too large' };
  const { result, error } = await target.invoke(event);
  return error ? { statusCode: 502, body: 'Internal Server Error' } : (result as Answer);
}
