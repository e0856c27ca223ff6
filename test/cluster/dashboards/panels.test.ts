import { beforeAll, describe, expect, it } from 'vitest';
import { call } from '../../../lambda/cluster/cluster.ts';
import { PRODUCTS } from '../../../lambda/config/dashboards.ts';
import { parseConfig } from '../../../lambda/config/load.ts';
import { savedObjects } from '../../../lambda/dashboards/generate.ts';
import { clusterForSuite } from '../../rig/fixtures.ts';
import { readPanel } from '../../support/read-panel.ts';
import { ANSWERS, rankOf, SEARCH_ANSWERS, valueAt } from './answers.ts';
import { INCIDENT_TIME, shipLogs, TRACE } from './logs.ts';
import { INTERVAL_MS, runPanel } from './run-panel.ts';

const scratch = clusterForSuite();
const config = parseConfig({ indices: { prefix: scratch.prefix } });
const timeOf = (event) => new Date(event['@timestamp']).getTime();
let events = [];
let capabilities = {};

beforeAll(async () => {
  await shipLogs(scratch.cluster, config);
  events = await scratch.documents();
  const path = `/${scratch.prefix}-*/_field_caps`;
  const { fields } = await call(scratch.cluster, { method: 'GET', path, query: { fields: '*' } });
  capabilities = Object.fromEntries(Object.entries(fields).map(([name, types]) => [name, Object.values(types)[0]]));
});

function expectNodes(nodes, matching, answer, [path, ...inner], [{ size } = {}, ...innerGroups]) {
  const keyOf = (event) => (path ? valueAt(event, path) : timeOf(event) - (timeOf(event) % INTERVAL_MS));
  const groups = Map.groupBy(matching, keyOf);
  groups.delete(undefined);
  if (path) {
    // By rank, not by key, since ties may fall either way.
    const ranks = [...groups.values()].map(rankOf(answer)).sort((a, b) => b - a);
    expect(nodes.map(({ key }) => rankOf(answer)(groups.get(key)))).toEqual(ranks.slice(0, size));
  } else expect(nodes.map(({ key }) => key)).toEqual([...groups.keys()].sort());

  for (const { key, children, values } of nodes) {
    const isLeaf = !path || (inner.length === 0 && !answer.overTime);
    if (!isLeaf) expectNodes(children, groups.get(key), answer, inner, innerGroups);
    else expect(values).toEqual(answer.measures.map((measure) => near(measure(groups.get(key)))));
  }
}

function near(expected) {
  if (expected === null) return null;
  if (typeof expected === 'number') return expect.closeTo(expected, 3);
  return expect.toSatisfy((value) => value >= expected.least && value <= expected.most);
}

describe.each(PRODUCTS)('in %s', (product) => {
  const objects = savedObjects(product, config);
  const panels = objects.filter(({ type }) => type !== 'index-pattern' && type !== 'dashboard');
  const read = (name) =>
    readPanel(
      panels.find(({ id }) => id === `${scratch.prefix}-${name}`),
      objects,
    );
  const run = (name) => runPanel(scratch.cluster, read(name));

  it('every panel has an answer to be checked against', () => {
    const names = Object.keys({ ...ANSWERS, ...SEARCH_ANSWERS }).map((name) => `${scratch.prefix}-${name}`);
    expect(panels.map(({ id }) => id).sort()).toEqual(names.sort());
  });

  it('every field is mapped, with a type that fits its use', () => {
    for (const panel of panels) {
      const { query, columns = [], groups = [], measures = [], timeField, sort } = readPanel(panel, objects);
      const queries = [query, ...measures.map(({ over = '' }) => over)].join(' ');
      for (const [, field, compares] of queries.matchAll(/([\w.@]+):([<>])?/g)) {
        expect(capabilities[field], field).toMatchObject({ searchable: true, ...(compares && { type: 'long' }) });
      }
      expect(Object.keys(capabilities)).toEqual(expect.arrayContaining(columns));
      for (const { field } of groups) expect(capabilities[field], field).toMatchObject({ aggregatable: true });
      for (const { type, field } of measures.filter((measure) => measure.field)) {
        const fitting = expect.stringMatching(type === 'cardinality' ? /^keyword$/ : /^(long|double)$/);
        expect(capabilities[field], field).toMatchObject({ aggregatable: true, type: fitting });
      }
      const time = timeField ?? sort?.[0][0];
      if (time) expect(capabilities[time].type).toBe('date');
    }
    expect(Object.keys(capabilities)).toEqual(
      expect.arrayContaining(Object.keys(JSON.parse(objects[0].attributes.fieldFormatMap))),
    );
  });

  it.each(Object.entries(ANSWERS))('%s shows what the events hold', async (name, answer) => {
    const nodes = await run(name);
    expect(nodes).not.toEqual([]);
    expectNodes(nodes, events.filter(answer.where), answer, answer.by, read(name).groups);
  });

  it.each(Object.entries(SEARCH_ANSWERS))('%s lists its events in order', async (name, { where, newestFirst }) => {
    const expected = events.filter(where).map(timeOf).sort();
    expect(expected).not.toEqual([]);
    expect((await run(name)).map(timeOf)).toEqual(newestFirst ? expected.reverse() : expected);
  });

  it("the failure share is an application's own failures over its own requests", async () => {
    const inIncident = async (name) =>
      Object.fromEntries(
        (await run(name)).map(({ key, children }) => [
          key,
          children.find((node) => node.key === INCIDENT_TIME)?.values[0],
        ]),
      );
    const shares = await inIncident('failure-share');
    expect(shares).toMatchObject({
      billing: 0.3,
      storefront: 0.03,
      gateway: 0,
      elasticloadbalancing: expect.any(Number),
    });
    expect(shares).not.toHaveProperty('firewall');
    expect(await inIncident('server-error-share')).toMatchObject({ billing: 0.2, storefront: 0.03 });
  });

  it('an invocation that times out counts once, however it is told', async () => {
    const { children } = (await run('lambda-time-outs')).find(({ key }) => key === '/aws/lambda/thumbnails');
    expect(children.map(({ values }) => values[0])).toEqual([3]);
  });

  it('an id in quotes follows a request across services', async () => {
    const found = await runPanel(scratch.cluster, { ...read('one-request'), query: `"${TRACE}"` });
    expect(found.map((event) => valueAt(event, 'service.name'))).toEqual(['gateway', 'ledger', 'gateway']);
  });
});

it("the index pattern for Dashboards says of each field what the cluster's mapping says", () => {
  const listed = JSON.parse(savedObjects('opensearch', config)[0].attributes.fields).filter(
    ({ name }) => name[0] !== '_',
  );
  expect(listed.length).toBeGreaterThan(100);
  expect(listed.map(({ name, esTypes, aggregatable }) => [name, esTypes[0], aggregatable])).toEqual(
    listed.map(({ name }) => [name, capabilities[name]?.type, capabilities[name]?.aggregatable]),
  );
});
