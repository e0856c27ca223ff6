import { describe, expect, it } from 'vitest';
import { call } from '../../../lambda/cluster/cluster.ts';
import { httpCluster } from '../../../lambda/cluster/http-cluster.ts';
import { PRODUCTS } from '../../../lambda/config/dashboards.ts';
import { parseConfig } from '../../../lambda/config/load.ts';
import { savedObjects } from '../../../lambda/dashboards/generate.ts';
import { installViews } from '../../../lambda/dashboards/install.ts';
import { StateStore } from '../../../lambda/indices/state-store.ts';
import { clusterForTest } from '../../rig/fixtures.ts';
import { savedObjectsServer } from '../../support/saved-objects-server.ts';

async function setUp(product, { dashboards = {}, path = '', base = '' } = {}) {
  const { cluster, prefix } = clusterForTest();
  const config = parseConfig({ indices: { prefix }, dashboards });
  const server = await savedObjectsServer(product, base + path);
  const address = { product, url: server.url + base };
  const install = (options) =>
    installViews({ config, address, cluster, server: httpCluster({ endpoints: [address.url] }), ...options });
  /** As if an earlier release had installed them. */
  async function outdate() {
    const store = new StateStore(cluster, config, 'views');
    const [{ id, value }] = await store.list();
    for (const receipt of Object.values(value)) receipt.digest = 'older';
    await store.update(id, () => value);
  }
  return { cluster, prefix, server, install, outdate, wanted: savedObjects(product, config) };
}

describe.each(PRODUCTS)('installing in %s', (product) => {
  it('imports once, updates what is out of date, and brings back what was deleted', async () => {
    const { prefix, server, install, outdate, wanted } = await setUp(product);
    expect((await install()).created).toHaveLength(wanted.length);
    expect([...server.objects.values()]).toMatchObject(wanted);
    expect((await install()).unchanged).toHaveLength(wanted.length);
    expect(server.imports).toHaveLength(1);

    await outdate();
    server.objects.delete(`${prefix}-latency`);
    const { created, updated } = await install();
    expect([created, updated.length]).toEqual([[`[${prefix}] Latency`], wanted.length - 2]);
  });

  it("leaves users' objects and edits, and on reset saves a copy first", async () => {
    const { prefix, server, install, outdate, wanted } = await setUp(product);
    server.save({ type: 'dashboard', id: 'mine', attributes: { title: 'Mine' }, references: [] });
    server.save({ type: 'search', id: `${prefix}-errors`, attributes: { title: 'Came first' }, references: [] });
    await install();
    server.edit(`${prefix}-overview`, { description: 'ours' });
    server.edit(`${prefix}-logs`, { fieldFormatMap: '{}' });
    const theirs = () =>
      ['mine', `${prefix}-logs`, `${prefix}-errors`, `${prefix}-overview`].map((id) => server.objects.get(id));
    const before = theirs();

    await outdate();
    expect((await install()).kept).toEqual([`[${prefix}] Errors`, `[${prefix}] Overview`]);
    expect(theirs()).toEqual(before);

    server.refuse = ({ id }) => (id.includes('-edited-') ? 'unknown' : undefined);
    await expect(install({ reset: true })).rejects.toThrow('did not import 2 of 2');
    expect(theirs()).toEqual(before);

    server.refuse = () => undefined;
    const { copied } = await install({ reset: true });
    expect(copied).toEqual(['Came first (edited 2027-01-04)', `[${prefix}] Overview (edited 2027-01-04)`]);
    expect([...server.objects.values()].at(-1).attributes.description).toBe('ours');
    expect(theirs().slice(0, 2)).toEqual(before.slice(0, 2));
    expect(server.objects.get(`${prefix}-overview`)).toMatchObject(
      wanted.find(({ id }) => id === `${prefix}-overview`),
    );
    expect((await install()).unchanged).toHaveLength(wanted.length);
  });

  it('reports a failure under HTTP 200, and later imports just what failed', async () => {
    const { prefix, server, install } = await setUp(product);
    server.refuse = ({ id }) => (id === `${prefix}-latency` ? 'unsupported_type' : undefined);
    await expect(install()).rejects.toThrow(
      `${prefix}-latency (unsupported_type), ${prefix}-requests (missing_references)`,
    );
    server.refuse = () => undefined;
    await install();
    expect(server.imports.at(-1)).toEqual([`${prefix}-latency`, `${prefix}-requests`]);
  });
});

it('takes over what was imported by hand, and takes no conversion by an upgrade for an edit', async () => {
  const { prefix, server, install, wanted } = await setUp('kibana');
  for (const object of wanted) server.save(object);
  expect((await install()).kept).toEqual([]);
  server.objects.get(`${prefix}-overview`).attributes.converted = true;
  expect((await install()).unchanged).toHaveLength(wanted.length);
});

it('goes to the space, with ids of its own', async () => {
  const { prefix, server, install } = await setUp('kibana', {
    dashboards: { space: 'ops' },
    base: '/kb',
    path: '/s/ops',
  });
  await install();
  expect(server.objects.has(`${prefix}-ops-overview`)).toBe(true);
});

it("lists new fields in Dashboards' index pattern, and keeps what users put there", async () => {
  const { cluster, prefix, server, install } = await setUp('opensearch', { base: '/_dashboards' });
  await install();
  expect(new Set(server.headers.map(({ securitytenant }) => securitytenant))).toEqual(new Set(['global']));
  const pattern = () => server.objects.get(`${prefix}-logs`).attributes;
  const scripted = { name: 'seconds', type: 'number', scripted: true, script: "doc['event.duration'].value / 1e9" };
  server.edit(`${prefix}-logs`, {
    fields: JSON.stringify([...JSON.parse(pattern().fields), scripted]),
    fieldFormatMap: '{}',
  });
  for (const [index, type] of Object.entries({ a: 'long', b: 'keyword' })) {
    const properties = { 'app.total': { type: 'double' }, 'app.id': { type } };
    await call(cluster, { method: 'PUT', path: `/${prefix}-${index}`, body: { mappings: { properties } } });
  }

  expect((await install()).updated).toEqual([`${prefix}-*`]);
  expect(pattern().fieldFormatMap).toBe('{}');
  expect(JSON.parse(pattern().fields).filter(({ name }) => /^(app|seconds)/.test(name))).toMatchObject([
    { name: 'app.id', type: 'conflict' },
    { name: 'app.total', type: 'number', aggregatable: true },
    scripted,
  ]);
  expect((await install()).updated).toEqual([]);
});

it.each([
  [{ status: 200, type: 'text/html', body: '<html>Sign in</html>' }, 'a sign-in page'],
  [{ status: 302, type: 'text/html', body: '' }, 'a sign-in page'],
  [
    { status: 403, body: { message: 'Unable to bulk_get dashboard' } },
    'Unable to bulk_get dashboard; the role or key needs',
  ],
  [
    { status: 400, body: { attributes: { objects: [{ id: 'a', error: { statusCode: 403, message: 'no' } }] } } },
    'a (no)',
  ],
])('writes nothing if it cannot see what is there: %j', async (reply, reason) => {
  const { server, install } = await setUp('kibana');
  server.reply = reply;
  await expect(install()).rejects.toThrow(reason);
  expect(server.headers).toHaveLength(1);
});
