import { expect, test } from 'vitest';
import { clusterForTest } from '../../rig/fixtures.ts';
import { logObject, World } from './world.ts';

const stored = logObject('shop', 0, 10);
const late = logObject('shop', 0, 4, { name: 'late', fields: (line) => ({ attempt: line }) });

/** A world with one index, and a consumer that has written to it and still believes in it. */
async function worldWithIndex(settings) {
  const world = new World(clusterForTest(), settings);
  const consumer = world.consumer();
  await world.ship([stored], consumer);
  return { world, consumer, index: `/${world.prefix}-shared-2026.03.01` };
}

test('late and replayed events pass a warm index, and a warm late index, and land once', async () => {
  const { world, consumer } = await worldWithIndex({ indices: { warmAfter: '2d' } });
  world.setClock(20);
  await world.housekeep();
  expect(await world.ship([stored, late], consumer)).toMatchObject({ indexed: 4, duplicate: 10 });

  world.setClock(22);
  expect(await world.housekeep()).toEqual(['warm shared_w2d-2026.03.01-late1']);
  const later = logObject('shop', 0, 1, { name: 'later' });
  expect(await world.ship([stored, late, later], consumer)).toMatchObject({ indexed: 1, duplicate: 14 });
  expect(await world.scratch.count()).toBe(15);
  expect(await world.scratch.count('app.attempt:>1')).toBe(2);
});

test('an event whose index has expired lands once, and the index does not come back', async () => {
  const { world, consumer } = await worldWithIndex({ indices: { retention: '4d' } });
  world.setClock(6);
  await world.housekeep();
  await world.ship([late], consumer);
  await world.ship([late]);
  await world.housekeep();

  expect(await world.indices()).toEqual(['shared_4d-2026.03.01-late1']);
  expect(await world.scratch.count('app.attempt:>=0')).toBe(4);
});

test.each([
  ['blocked', 'PUT', '/_block/write', { indexed: 4, duplicate: 10 }],
  ['made read-only', 'PUT', '/_block/read_only', { indexed: 4, duplicate: 10 }],
  ['closed', 'POST', '/_close', { indexed: 14, duplicate: 0 }],
])('an old index that someone has %s is passed by', async (_how, method, path, books) => {
  const { world, consumer, index } = await worldWithIndex();
  await world.scratch.count();
  world.setClock(5);
  await world.call(method, index + path);
  try {
    expect(await world.ship([stored, logObject('shop', 0, 4, { name: 'late' })], consumer)).toMatchObject(books);
  } finally {
    await world.call('PUT', `${index}/_settings`, { 'index.blocks.read_only': null });
  }
  expect(await world.scratch.count()).toBe(14);
});

test('a block on the index in use holds events up until it is lifted, and starts no other index', async () => {
  const { world, consumer, index } = await worldWithIndex();
  await world.call('PUT', `${index}/_block/write`);
  await expect(world.ship([late], consumer)).rejects.toThrow('is closed or read-only');

  await world.call('PUT', `${index}/_settings`, { 'index.blocks.write': null });
  expect(await world.ship([late], consumer)).toMatchObject({ indexed: 4 });
  expect(await world.indices()).toEqual(['shared-2026.03.01']);
});

test.each([
  ['the index', '-*'],
  ['the index and the state', '*'],
  ['the state', '_state'],
])('after %s is deleted by hand, declared fields still work', async (_what, suffix) => {
  const { world, consumer } = await worldWithIndex();
  await world.ship([late], consumer);
  await world.call('DELETE', `/${world.prefix}${suffix}`);
  await world.call('DELETE', `/_index_template/${world.prefix}`);
  await world.ship([late], consumer);
  await world.ship([logObject('shop', 0, 1, { name: 'clash', fields: () => ({ attempt: 'first' }) })]);

  expect(await world.scratch.count('app.attempt:>1')).toBe(2);
  expect(await world.scratch.count('overflow:"app.attempt=first"')).toBe(1);
});

test('writes that race the seal and the shrink are each stored once', async () => {
  const settings = { indices: { warmAfter: '2d', firstDayVolume: '150GiB' } };
  const { world, consumer } = await worldWithIndex(settings);
  world.setClock(20);
  let isOver = false;
  const housekeeping = world.housekeep().finally(() => {
    isOver = true;
  });
  const objects = [];
  const writeOn = async (own, name) => {
    for (let round = 0; !isOver; round++) {
      objects.push(logObject('shop', 0, 50, { name: `${name}${round}` }));
      // As the queue would, hand over again what could not be shipped.
      await world.ship(objects.slice(-3), own).catch(() => {});
    }
  };
  await Promise.all([housekeeping, writeOn(consumer, 'a'), writeOn(world.consumer(), 'b')]);
  await world.ship(objects);

  const messages = await world.messages();
  expect(messages).toHaveLength(10 + 50 * objects.length);
  expect(new Set(messages).size).toBe(messages.length);
  expect(await world.indices()).toEqual(['resized-shared_w2d-2026.03.01-1', 'shared_w2d-2026.03.01-late1']);
});

test('small projects are each routed to one shard, and are still found there by replays after a shrink', async () => {
  const indices = { shardSize: '50KB', warmAfter: '2d', peaks: [{ from: '2026-03-03', factor: 3 }] };
  const world = new World(clusterForTest(), { indices });
  const objectsOn = (day) => Array.from({ length: 30 }, (_, project) => logObject(`p${project}`, day, 25));
  world.setClock(1, 0);
  await world.ship(objectsOn(1));
  await world.call('POST', `/${world.prefix}-*/_flush`);
  world.setClock(1, 23);
  await world.housekeep();
  world.setClock(2);
  await world.ship(objectsOn(2));
  await world.scratch.count();
  const { hits } = await world.call('POST', `/${world.prefix}-shared_w2d-2026.03.03/_search`, {
    size: 750,
    explain: true,
  });
  const shardsOf = (project) =>
    new Set(hits.hits.filter(({ _source }) => _source.service.name.match(project)).map(({ _shard }) => _shard));
  expect(shardsOf(/./).size).toBeGreaterThan(1);
  expect([/^p0$/, /^p7$/, /^p29$/].map((project) => shardsOf(project).size)).toEqual([1, 1, 1]);

  expect(await world.ship(objectsOn(2))).toMatchObject({ duplicate: 750 });
  await world.call('PUT', `/${world.prefix}-shared_w2d-2026.03.03/_block/write`);
  world.setClock(30);
  expect(await world.ship(objectsOn(2))).toMatchObject({ duplicate: 750 });
  world.configure({ indices: { warmAfter: '2d' } });
  expect(await world.housekeep()).toContain('resize shared_w2d-2026.03.03');
  expect(await world.ship(objectsOn(2))).toMatchObject({ duplicate: 750 });
});
