import { gzipSync, zstdCompressSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_BODY_BYTES, MAX_CONTENT_BYTES } from '../../../lambda/collector/body.ts';
import { collect } from '../../../lambda/collector/collect.ts';
import { Senders } from '../../../lambda/collector/senders.ts';
import { defaultProject } from '../../../lambda/records/source.ts';

const SHOP = 'shop-0123456789abcdef';
const OPS = 'ops-0123456789abcdef';

function setUp(secrets = { shop: `\ufeff${SHOP}\r\n`, ops: `short\n${OPS}` }) {
  const world = { secrets, now: 0, reads: 0, objects: new Map(), queued: [], warnings: [], queueIsDown: false };
  const warn = (...args) => world.warnings.push(args);
  const readSecret = async (id) => {
    world.reads++;
    return secrets[id] ?? Promise.reject(new Error('no such secret'));
  };
  const senders = { shop: { secret: 'shop' }, ops: { secret: 'ops', projects: ['ops-*', '2fa'] } };
  const collector = {
    warn,
    senders: new Senders(senders, { readSecret, warn, now: () => world.now }),
    store: {
      bucket: 'store',
      async putOnce(key, body, digest) {
        const existed = world.objects.has(key);
        if (!existed) world.objects.set(key, { digest, size: body.length });
        return { ...world.objects.get(key), existed };
      },
    },
    queue: {
      async send(messages) {
        if (world.queueIsDown) throw new Error('SQS is down');
        world.queued.push(...messages);
      },
    },
  };
  async function post(body = 'a line\n', { path = '/v1/logs/shop', method = 'POST', token = SHOP, ...headers } = {}) {
    const request = {
      method,
      path,
      headers: { authorization: `Bearer ${token}`, ...headers },
      body: Buffer.from(body),
    };
    const reply = await collect(collector, request);
    return { status: reply.statusCode, ...JSON.parse(reply.body) };
  }
  return { world, post };
}

test('the sender names the project, within those that it may write to', async () => {
  const { world, post } = setUp();
  const basic = `Basic ${btoa(`anyone:${OPS}`)}`;
  expect(await post()).toEqual({ status: 202, repeated: false });
  expect((await post('x', { path: '//v1/logs/2fa/', authorization: basic })).status).toBe(202);
  expect(world.queued.map(defaultProject)).toEqual(['shop', '2fa']);
});

test.each([
  ['no token', 401, 'send a token', 'x', { authorization: undefined }],
  ['a wrong token', 401, 'not known', 'x', { token: `${SHOP}x` }],
  ['a token short enough to guess', 401, 'not known', 'x', { token: 'short', path: '/v1/logs/ops-a' }],
  ["another sender's project", 403, 'may not write', 'x', { token: OPS }],
  ['no project', 404, '/v1/logs/PROJECT', 'x', { path: '/' }],
  ['a path for a project', 404, '/v1/logs/PROJECT', 'x', { path: '/v1/logs/ops-a/../shop', token: OPS }],
  ['a GET', 405, 'POST', '', { method: 'GET' }],
  ['an oversized body', 413, 'over 4 MiB', 'x'.repeat(MAX_BODY_BYTES + 1), {}],
  ['deflate', 415, 'gzip', 'x', { 'content-encoding': 'deflate' }],
  ['a binary body', 415, 'binary', Buffer.alloc(100, 1), {}],
  ['gzip that is cut off', 400, 'cut off', gzipSync('a line\n'.repeat(100)).subarray(0, -9), {}],
  ['a CloudWatch payload', 415, 'CloudWatch', gzipSync('{"logGroup":"/theirs","logEvents":[]}'), {}],
])('%s is refused with %i, and nothing is kept', async (_, status, words, body, options) => {
  const { world, post } = setUp();
  expect(await post(body, options)).toEqual({ status, error: expect.stringContaining(words) });
  expect([world.objects.size, world.queued.length]).toEqual([0, 0]);
});

test('a body that inflates past the limit is refused, by its ratio or by its size', async () => {
  const { post } = setUp();
  const repeated = (text, times) => Buffer.concat(Array(times).fill(gzipSync(text)));
  const ordinary = Array.from({ length: 2 ** 14 }, (_, index) => `${String(index % 100).padEnd(63)}\n`).join('');
  const mebibytes = MAX_CONTENT_BYTES / ordinary.length;
  expect((await post(repeated('a'.repeat(2 ** 20), 3000))).status).toBe(413);
  expect(await post(repeated(ordinary, mebibytes + 1))).toEqual({
    status: 413,
    error: expect.stringContaining('64 MiB'),
  });
  expect((await post(repeated(ordinary, mebibytes))).status).toBe(202);
});

test('a key stands for one content, however it is compressed', async () => {
  const spellings = [Buffer.from, gzipSync, zstdCompressSync];
  const attempt = fc.record({
    key: fc.constantFrom('a', 'b/..', 'é'),
    text: fc.constantFrom('one', 'two'),
    as: fc.nat(2),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(attempt), async (attempts) => {
      const { world, post } = setUp();
      const first = new Map();
      for (const { key, text, as } of attempts) {
        const reply = await post(spellings[as](text), { 'idempotency-key': key });
        const expected =
          (first.get(key) ?? text) === text ? { status: 202, repeated: first.has(key) } : { status: 422 };
        expect(reply).toMatchObject(expected);
        if (!first.has(key)) first.set(key, text);
      }
      expect(new Set(world.queued.map((message) => JSON.stringify(message))).size).toBe(first.size);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('equal bodies with no key are both kept', async () => {
  const { world, post } = setUp();
  await post();
  await post();
  expect(world.objects.size).toBe(2);
});

test('a body that was stored but not queued is not acknowledged, and its retry queues it', async () => {
  const { world, post } = setUp();
  world.queueIsDown = true;
  expect((await post('private words', { 'idempotency-key': 'k' })).status).toBe(503);
  world.queueIsDown = false;
  expect((await post('private words', { 'idempotency-key': 'k' })).status).toBe(202);
  expect(world.queued).toHaveLength(1);
  expect(JSON.stringify(world.warnings)).not.toMatch(/private|shop-0/);
});

test('tokens are read once a minute, however many wrong ones come', async () => {
  const { world, post } = setUp();
  for (let tries = 0; tries < 5; tries++) await post('x', { token: 'wrong' });
  expect(world.reads).toBe(2);
  world.secrets.shop = 'rotated-0123456789abcdef';
  world.now += 60_000;
  expect([(await post()).status, (await post('x', { token: world.secrets.shop })).status]).toEqual([401, 202]);
});

test("a secret that cannot be read asks its sender to retry, and stops no other's", async () => {
  const { post } = setUp({ ops: OPS });
  expect([(await post()).status, (await post('x', { token: OPS, path: '/v1/logs/ops-a' })).status]).toEqual([503, 202]);
});
