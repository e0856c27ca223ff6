import { createHash, createHmac } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { createServer } from 'node:https';
import { buffer } from 'node:stream/consumers';
import { generate } from 'selfsigned';
import { onTestFinished } from 'vitest';
import { close, listen } from '../rig/loopback.ts';

export type Guard = (request: IncomingMessage, body: Buffer) => boolean;

const altNames = [{ type: 7 as const, ip: '127.0.0.1' }];
const pems = await generate([{ name: 'commonName', value: 'logferry test' }], {
  keyType: 'ec',
  algorithm: 'sha256',
  extensions: [{ name: 'subjectAltName', altNames }],
});

export const CERTIFICATE = pems.cert;

/** Puts TLS and a check of each request in front of a cluster that has neither, and returns the URL. */
export async function guardedCluster(upstream: string, admits: Guard) {
  const server = createServer({ key: pems.private, cert: pems.cert }, async (request, response) => {
    const body = await buffer(request);
    if (!admits(request, body)) return void response.writeHead(401).end('refused by the proxy');
    const passed = Object.entries(request.headers).filter(([name]) => /^content-(type|encoding)$/.test(name));
    const reply = await fetch(upstream + request.url, {
      method: request.method,
      headers: passed as [string, string][],
      body: body.length > 0 ? body : undefined,
    });
    response.writeHead(reply.status, { 'content-type': 'application/json' }).end(await reply.text());
  });
  onTestFinished(() => close(server));
  return `https://127.0.0.1:${await listen(server)}`;
}

const sha256 = (data: string | Buffer) => createHash('sha256').update(data).digest('hex');
const encode = (text: string) =>
  encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

/** Works out Signature Version 4 from the bytes that arrived, sharing no code with the signer. */
export function signedWith(secretKey: string, region: string): Guard {
  return ({ method, url = '', headers }, body) => {
    const [, day, names, signature] =
      /^AWS4-HMAC-SHA256 Credential=[\w-]+\/(\d{8})\/\S+, SignedHeaders=(\S+), Signature=(\w+)$/.exec(
        headers.authorization ?? '',
      ) ?? [];
    if (!names?.split(';').includes('host')) return false;
    const [path, query] = url.split('?');
    const canonical = [
      method,
      path.split('/').map(encode).join('/'),
      [...new URLSearchParams(query)]
        .map((pair) => pair.map(encode).join('='))
        .sort()
        .join('&'),
      ...names.split(';').map((name) => `${name}:${headers[name]}`),
      '',
      names,
      sha256(body),
    ].join('\n');
    const scope = [day, region, 'es', 'aws4_request'];
    const toSign = ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope.join('/'), sha256(canonical)].join('\n');
    const chain = (key: Buffer, part: string) => createHmac('sha256', key).update(part).digest();
    return [...scope, toSign].reduce(chain, Buffer.from(`AWS4${secretKey}`)).toString('hex') === signature;
  };
}
