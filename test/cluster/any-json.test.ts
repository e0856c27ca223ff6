import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { call } from '../../lambda/cluster/cluster.ts';
import { configSchema } from '../../lambda/config/schema.ts';
import { sumBooks } from '../../lambda/pipeline/books.ts';
import { clusterStages } from '../../lambda/pipeline/cluster-stages.ts';
import { runJobs } from '../../lambda/pipeline/run.ts';
import { compileRules } from '../../lambda/rules/rule-set.ts';
import { clusterForTest } from '../rig/fixtures.ts';
import { jobFor, objectInput, SEED } from '../support/pipeline.ts';

/** Each list of objects goes through a consumer of its own, all at once. */
async function race({ cluster, prefix }, consumers, indices = {}) {
  const config = configSchema.parse({ indices: { prefix, ...indices } });
  const refusals = [];
  const runs = consumers.map((objects) => {
    const jobs = Object.entries(objects).map(([key, lines]) =>
      jobFor(objectInput(lines.join('\n'), { key }), refusals),
    );
    return runJobs(clusterStages(cluster, config, compileRules(config), 120_000), jobs, { concurrency: 4 });
  });
  const shipments = (await Promise.all(runs)).flat();
  expect(refusals.slice(0, 3)).toEqual([]);
  expect(shipments.map(({ failure }) => failure).filter(Boolean)).toEqual([]);
  return sumBooks(shipments.map(({ books }) => books));
}

async function mostAppFields({ cluster, prefix }) {
  const count = ({ properties = {} }) => Object.values(properties).reduce((sum, field) => sum + 1 + count(field), 0);
  const indices = await call(cluster, { method: 'GET', path: `/${prefix}-*/_mapping` });
  return Math.max(...Object.values(indices).map(({ mappings }) => count(mappings.properties.app)));
}

const name = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom('a', 'b', 'c', 'a.b', 'a.b.c', 'b.a') },
  {
    weight: 2,
    arbitrary: fc.constantFrom('', '.', '.z', 'z.', 'a..b', ' ', '_id', '_source', '*', 'type', 'properties', 'a b'),
  },
  {
    weight: 2,
    arbitrary: fc.constantFrom('__proto__', 'constructor', 'prototype', 'toString', 'k'.repeat(300), '\ud800'),
  },
  {
    weight: 2,
    arbitrary: fc.constantFrom(
      'message',
      'level',
      'time',
      '@timestamp',
      'status',
      'error',
      'tags',
      'host',
      'url',
      'pid',
    ),
  },
  { weight: 2, arbitrary: fc.string({ unit: 'binary', maxLength: 4 }) },
);
const scalar = fc.oneof(
  fc.jsonValue({ maxDepth: 0, stringUnit: 'binary' }).map((value) => JSON.stringify(value)),
  fc.constantFrom(
    '1e999',
    '-0',
    '1E-400',
    '18446744073709551616',
    '"\\ud800"',
    '"2027-01-04"',
    '"10.0.0.1"',
    '200',
    '1.5',
  ),
  fc.constantFrom('[]', '{}', '[[]]', '[null]', `${'{"d":'.repeat(25)}1${'}'.repeat(25)}`),
);
// Built as text, since no JavaScript object can repeat a name.
const { object } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 4, depthSize: 'small' }, scalar, tie('object'), tie('array')),
  array: fc.array(tie('value'), { maxLength: 3 }).map((values) => `[${values}]`),
  object: fc
    .array(fc.tuple(name, tie('value')), { maxLength: 5 })
    .map((members) => `{${members.map(([key, value]) => `${JSON.stringify(key)}:${value}`)}}`),
}));

test('arbitrary JSON from racing consumers is all indexed, within the field budget', async () => {
  const scratch = clusterForTest();
  const lines = await fc.sample(object, { ...SEED, numRuns: 6000 });
  lines.push(JSON.stringify({ long: '€'.repeat(40_000), ['n'.repeat(60_000)]: 1, a: 'x'.repeat(40_000) }));
  const share = (part) => lines.filter((_, index) => index % 12 === part);
  const consumers = [0, 1, 2, 3].map((n) => Object.fromEntries([0, 4, 8].map((m) => [`team${m}/${n}`, share(n + m)])));
  const books = await race(scratch, consumers, { fieldBudget: 600 });
  expect([books.read, books.indexed, await scratch.count()]).toEqual([6001, 6001, 6001]);
  expect(await mostAppFields(scratch)).toBeGreaterThan(100);
  expect(await mostAppFields(scratch)).toBeLessThanOrEqual(600);
});

test('typed fields give right answers, and what clashes is still found', async () => {
  const scratch = clusterForTest();
  const lines = [
    { dur: 90 },
    { dur: 1000 },
    { dur: 500.5 },
    { dur: 'slow' },
    { env: [{ name: 'blue' }] },
    { env: 'hidden' },
  ];
  await race(scratch, [{ 'shop/a': [...lines.map((line) => JSON.stringify(line)), '{"order":12345678901234567891}'] }]);
  const expected = {
    'app.dur:>500': 2,
    'app.dur:500.5': 1,
    'app.env.name:blue': 1,
    'overflow:"app.env=hidden"': 1,
    'app.order:12345678901234567891': 1,
    'app.order:12345678901234567892': 0,
    hidden: 1,
    slow: 1,
    blue: 1,
  };
  for (const [query, count] of Object.entries(expected)) expect(await scratch.count(query), query).toBe(count);
});

test('a project with a new key in every event leaves fields for its neighbour', async () => {
  const scratch = clusterForTest();
  await race(scratch, [
    { 'noisy/a': Array.from({ length: 4000 }, (_, n) => JSON.stringify({ [`key${n}`]: `value${n}` })) },
  ]);
  await race(scratch, [{ 'quiet/a': ['{"basket":7}'] }]);
  for (const query of ['value0', 'value3999', 'app.basket:>5']) expect(await scratch.count(query), query).toBe(1);
  expect(await mostAppFields(scratch)).toBeLessThan(2000);
});
