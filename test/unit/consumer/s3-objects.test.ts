import { createServer, type RequestListener } from 'node:http';
import { setTimeout as pause } from 'node:timers/promises';
import * as fc from 'fast-check';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { openObject } from '../../../lambda/aws/s3-objects.ts';
import { collect } from '../../../lambda/bytes/chunks.ts';
import { close, listen } from '../../rig/loopback.ts';
import { until } from '../../rig/until.ts';

let respond: RequestListener;
let asked = [];
const server = createServer((request, response) => {
  asked.push(request);
  respond(request, response);
});
const endpoint = `http://127.0.0.1:${await listen(server)}`;
process.env.AWS_ENDPOINT_URL = endpoint;
afterAll(() => close(server));
afterEach(() => {
  asked = [];
  vi.unstubAllEnvs();
});

const refuse = (response, status, code) => response.writeHead(status).end(`<Error><Code>${code}</Code></Error>`);
const serve = (response, headers = {}) => response.writeHead(200, { 'content-length': 4, ...headers }).end('abcd');
const isFromSdk = ({ headers }) => 'amz-sdk-request' in headers;
const readAll = async (object) => String(await collect(object.read(0, object.size)));

// A name with two hyphens in a row is always left to the SDK.
for (const bucket of ['logs', 'logs--old']) {
  const open = () => openObject({}, { bucket, key: 'a' });

  test.each([
    [404, 'NoSuchKey', { code: 'object_missing' }],
    [403, 'InvalidObjectState', { code: 'object_archived' }],
    [403, 'AccessDenied', { name: 'AccessDenied' }],
  ])(`${bucket}: %i %s gives %o`, async (status, code, error) => {
    respond = (_request, response) => refuse(response, status, code);
    await expect(open()).rejects.toMatchObject(error);
  });

  test.each([
    ['is told to slow down', (response) => refuse(response, 503, 'SlowDown')],
    ['loses its connection', (response) => response.destroy()],
  ])(`${bucket}: a read that %s twice is tried again`, async (_name, fail) => {
    respond = (_request, response) => (asked.length > 2 ? serve(response) : fail(response));
    expect(await readAll(await open())).toBe('abcd');
  });

  test(`${bucket}: a later read asks for the version that the first one found, and fails if it is gone`, async () => {
    const modified = 'Mon, 09 Mar 2026 10:00:00 GMT';
    respond = (_request, response) => {
      if (asked.length > 1) refuse(response, 412, 'PreconditionFailed');
      else serve(response, { etag: '"e1"', 'x-amz-version-id': 'v+1', 'last-modified': modified });
    };
    const object = await open();
    expect(object).toMatchObject({ size: 4, etag: 'e1', versionId: 'v+1', lastModified: Date.parse(modified) });
    await expect(collect(object.read(2, 4))).rejects.toMatchObject({ code: 'object_replaced' });
    for (const { url, headers } of asked.slice(1)) {
      expect(new URL(url, endpoint).searchParams.get('versionId')).toBe('v+1');
      expect(headers).toMatchObject({ 'if-match': '"e1"', range: 'bytes=2-3' });
    }
  });

  test.each([10, 70_000, 120_000])(
    `${bucket}: %i bytes that arrive in pieces before their turn are all read`,
    async (size) => {
      const text = 'abcdefghij'.repeat(size / 10);
      respond = (_request, response) => {
        response.writeHead(200, { 'content-length': size }).write(text.slice(0, 4));
        setTimeout(() => response.end(text.slice(4)), 10);
      };
      const object = await open();
      await pause(100);
      expect(await readAll(object)).toBe(text);
    },
  );

  test.each([{}, { 'x-amz-checksum-crc32': 'AAAAAA==' }])(
    `${bucket}: a download that breaks while it waits its turn fails when it is read, and not the process (%o)`,
    async (checksum) => {
      respond = (_request, response) => response.writeHead(200, { 'content-length': 99, ...checksum }).write('abcd');
      const object = await open();
      asked[0].socket.destroy();
      await until('the connection to close', () => asked[0].socket.closed);
      await expect(readAll(object)).rejects.toThrow();
    },
  );
}

test('reads that succeed need no SDK, and share a connection', async () => {
  respond = (_request, response) => serve(response);
  for (let read = 0; read < 5; read++) {
    expect(await readAll(await openObject({}, { bucket: 'logs', key: 'a' }))).toBe('abcd');
    await new Promise(setImmediate);
  }
  expect(asked.filter(isFromSdk)).toEqual([]);
  expect(new Set(asked.map(({ socket }) => socket)).size).toBe(1);
});

test('a bucket in another region is followed, and from then on left to the SDK', async () => {
  respond = ({ headers }, response) => {
    if (headers.authorization.includes('/eu-west-1/')) return serve(response);
    refuse(response.setHeader('x-amz-bucket-region', 'eu-west-1'), 301, 'PermanentRedirect');
  };
  for (const key of ['a', 'b']) expect(await readAll(await openObject({}, { bucket: 'far', key }))).toBe('abcd');
  expect(asked.filter((request) => !isFromSdk(request))).toHaveLength(1);
});

test('any key is asked for at the path that the SDK uses', async () => {
  respond = (request, response) => (isFromSdk(request) ? serve(response) : refuse(response, 500, 'InternalError'));
  const piece = fc.oneof(
    fc.constantFrom(...'/ + % ? # .. . ( ) * ! \\ ~'.split(' '), ' '),
    fc.string({ unit: 'grapheme' }),
  );
  const property = fc.asyncProperty(fc.array(piece), async (pieces) => {
    await readAll(await openObject({}, { bucket: 'logs', key: `k${pieces.join('')}` }));
    const [plain, sdk] = asked.splice(0).map(({ url }) => url.replace('?x-id=GetObject', ''));
    expect(plain).toBe(sdk);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
