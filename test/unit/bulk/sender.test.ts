import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { runJobs } from '../../../lambda/pipeline/run.ts';
import { freePort } from '../../rig/loopback.ts';
import { bulkServer, itemError, reply, stagesFor } from '../../support/bulk-server.ts';
import { jobFor, numberedLines, objectInput } from '../../support/pipeline.ts';

async function ship(stages, lines) {
  const refusals = [];
  const [shipment] = await runJobs(stages, [jobFor(objectInput(lines.join('\n')), refusals)], { concurrency: 1 });
  const { read, indexed, duplicate, dropped, parked, unfinished } = shipment.books;
  expect(indexed + duplicate + dropped + parked + unfinished).toBe(read);
  return { shipment, books: shipment.books, refusals };
}

test.each([
  [429, 'es_rejected_execution_exception', 'queue is full'],
  [429, 'cluster_block_exception', 'disk usage exceeded flood-stage watermark'],
  [503, 'unavailable_shards_exception', 'primary shard is not active'],
  [400, 'illegal_argument_exception', 'this action would add [2] shards, but this cluster has maximum shards open'],
  [403, 'security_exception', 'no permissions'],
  [400, 'some_new_exception', 'unheard of'],
])('only the item that got %i %s is sent again', async (status, type, reason) => {
  const server = await bulkServer({
    onItem: ({ message }, { number }) => number === 0 && message === 'b' && itemError(status, type, reason),
  });
  const { books } = await ship(stagesFor(server.url), ['a', 'b', 'c']);
  expect(server.requests.map(({ items }) => items.map(({ message }) => message))).toEqual([['a', 'b', 'c'], ['b']]);
  expect(books).toMatchObject({ indexed: 3, retried: 1, parked: 0 });
});

test.each([
  ['429', (response) => reply(response, 429, { error: { type: 'circuit_breaking_exception' } })],
  ['400', (response) => reply(response, 400, { error: { type: 'validation_exception' } })],
  ['401', (response) => reply(response, 401, 'Unauthorized', 'text/plain')],
  ['502', (response) => reply(response, 502, '<html>Bad Gateway</html>', 'text/html')],
  ['a page with status 200', (response) => reply(response, 200, '<html>Sign in</html>', 'text/html')],
  ['broken JSON', (response) => reply(response, 200, '{"errors":false,"items":[')],
  ['too few results', (response) => reply(response, 200, { errors: false, items: [{ create: { status: 201 } }] })],
  ['a reset', (response) => response.destroy()],
  [
    'a reply cut short',
    (response) => response.writeHead(200, { 'content-length': 99 }).write('{', () => response.destroy()) || true,
  ],
  ['silence', () => true],
  ['silence after the headers', (response) => response.writeHead(200).write('{') || true],
])('a request answered with %s is sent again', async (_name, answer) => {
  const server = await bulkServer({ onRequest: ({ number }, response) => number === 0 && answer(response) });
  const { books } = await ship(stagesFor(server.url, { settings: { bulk: { timeout: '1s' } } }), ['a', 'b']);
  expect(server.messages()).toEqual(['a', 'b']);
  expect(books).toMatchObject({ parked: 0, unfinished: 0 });
});

const SHARD_DOWN = itemError(
  503,
  'unavailable_shards_exception',
  '[a][0] primary shard is not active Timeout: [1m], request: [BulkShardRequest [[a][0]] containing ' +
    '[index {[a][1], source[{"message":"private"}]}]]',
);
test.each([
  ['an item', { onItem: () => SHARD_DOWN }],
  ['a request', { onRequest: (_request, response) => reply(response, 503, SHARD_DOWN) }],
])('the fault of %s does not quote its document', async (_name, behaviour) => {
  const { shipment } = await ship(stagesFor((await bulkServer(behaviour)).url, { patienceMs: 0 }), ['private']);
  expect(shipment.failure.cause.message).toContain('primary shard is not active');
  expect(shipment.failure.cause.message).not.toContain('private');
});

test('refused documents are set aside and counted, and the rest go on', async () => {
  const server = await bulkServer({
    onItem: ({ message }) => message !== 'b' && itemError(400, 'mapper_parsing_exception'),
  });
  const { shipment, books, refusals } = await ship(stagesFor(server.url), ['a', 'b', 'c']);
  expect([shipment.isComplete, books.indexed, books.parked]).toEqual([true, 1, 2]);
  expect(refusals.map(({ position, document }) => [position, JSON.parse(document).message])).toEqual([
    [0, 'a'],
    [4, 'c'],
  ]);
});

test('a second shipping finds only duplicates', async () => {
  const server = await bulkServer();
  await ship(stagesFor(server.url, { settings: { bulk: { compress: true } } }), ['a', 'a']);
  expect((await ship(stagesFor(server.url), ['a', 'a'])).books).toMatchObject({ indexed: 0, duplicate: 2 });
});

test('requests keep to their size and number, and a slow cluster holds back the reader', async () => {
  const lines = numberedLines(20_000);
  let books = { read: 0, indexed: 0 };
  let furthestAhead = 0;
  const server = await bulkServer({
    onRequest: async () => {
      await sleep(5);
      furthestAhead = Math.max(furthestAhead, books.read - books.indexed);
    },
  });
  const stages = stagesFor(server.url, { settings: { bulk: { maxSize: '128KiB', maxInFlight: 2 } } });
  await runJobs(stages, [jobFor(objectInput(lines.join('\n')))], {
    concurrency: 1,
    onStart: ([first]) => (books = first.books),
  });
  expect(server.stored.size).toBe(lines.length);
  expect(Math.max(...server.requests.map(({ bytes }) => bytes))).toBeLessThanOrEqual(128 * 1024);
  expect(server.mostOpen).toBe(2);
  expect(furthestAhead).toBeLessThan(5000);
});

test('413 splits the request, is remembered, and refuses only a document that is too large alone', async () => {
  const tooLarge = ({ bytes }) => bytes > 100_000;
  const server = await bulkServer({
    onRequest: (seen, response) => tooLarge(seen) && reply(response, 413, { Message: 'too large' }),
  });
  const stages = stagesFor(server.url);
  const { books, refusals } = await ship(stages, [...numberedLines(3000), 'x'.repeat(150_000), 'last']);
  expect([books.indexed, refusals.map(({ type }) => type)]).toEqual([3001, ['request_too_large']]);

  server.requests.length = 0;
  await ship(stages, numberedLines(3000));
  expect(server.requests.filter(tooLarge)).toEqual([]);
});

test('a stray 413 for a tiny request does not keep requests tiny', async () => {
  const server = await bulkServer({ onRequest: ({ number }, response) => number === 0 && reply(response, 413, '') });
  const stages = stagesFor(server.url);
  await ship(stages, ['a', 'b']);
  await ship(stages, numberedLines(1000));
  expect(server.requests.length).toBeLessThan(60);
});

test('requests shrink while the cluster pushes back, and grow again', async () => {
  const server = await bulkServer({ onRequest: ({ number }, response) => number < 2 && reply(response, 429, {}) });
  const stages = stagesFor(server.url, { settings: { bulk: { maxSize: '1MiB' } } });
  await ship(stages, numberedLines(2500));
  expect(server.requests[2].bytes).toBeLessThan(server.requests[0].bytes / 2);
  expect(stages.carrier.pace.maxInFlight).toBe(1);
  await ship(stages, numberedLines(30_000, 'more'));
  expect(stages.carrier.pace).toMatchObject({ maxBytes: 2 ** 20, maxInFlight: 3 });
});

test('endpoints are used in turn, and a dead one is skipped', async () => {
  const [first, second] = [await bulkServer(), await bulkServer()];
  const endpoints = [`http://127.0.0.1:${await freePort()}`, first.url, second.url];
  const { books } = await ship(stagesFor(endpoints, { settings: { bulk: { maxSize: '64KiB' } } }), numberedLines(3000));
  expect(books).toMatchObject({ indexed: 3000, retried: 0 });
  expect(Math.min(first.requests.length, second.requests.length)).toBeGreaterThan(3);
});

test('a cluster that stays sick is given up, after which it gets one try until it recovers', async () => {
  const server = await bulkServer({ onItem: () => itemError(429, 'cluster_block_exception') });
  const stages = stagesFor(server.url, { patienceMs: 200 });
  const { shipment, refusals } = await ship(stages, ['a']);
  expect([shipment.isComplete, shipment.safeUpTo, refusals]).toEqual([false, undefined, []]);

  server.requests.length = 0;
  await ship(stages, ['a']);
  expect(server.requests.length).toBe(1);
  server.onItem = () => undefined;
  expect((await ship(stages, ['a'])).shipment.isComplete).toBe(true);
  expect(stages.carrier.ailing).toBe(false);
});

test('documents whose index was sealed go to the next one, unless the sealed one has them', async () => {
  const blocked = itemError(403, 'cluster_block_exception', 'FORBIDDEN/8/index write (api)');
  const server = await bulkServer({ onItem: ({ _index }) => _index !== 'late' && blocked });
  const stages = stagesFor(server.url);
  let target = await stages.placement.targetFor();
  const invalidate = () => {
    target = { ...target, index: 'late', findStored: async (ids) => new Set(ids.slice(0, 1)) };
  };
  const { shipment, books } = await ship({ ...stages, placement: { targetFor: async () => target, invalidate } }, [
    'a',
    'b',
  ]);
  expect([shipment.isComplete, books.indexed, books.duplicate, server.messages()]).toEqual([true, 1, 1, ['b']]);
});
