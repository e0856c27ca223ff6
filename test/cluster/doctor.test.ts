import { expect, test } from 'vitest';
import { call } from '../../lambda/cluster/cluster.ts';
import { httpCluster } from '../../lambda/cluster/http-cluster.ts';
import { parseConfig } from '../../lambda/config/load.ts';
import { checkCluster } from '../../lambda/doctor/cluster-checks.ts';
import { installTemplate } from '../../lambda/indices/settings.ts';
import { clusterForTest } from '../rig/fixtures.ts';
import { freePort } from '../rig/loopback.ts';
import { proxyForTest } from '../rig/rig-fixtures.ts';

async function examine(cluster, prefix = 'unused') {
  const findings = await checkCluster(async () => cluster, parseConfig({ indices: { prefix } }));
  return Object.fromEntries(findings.map(({ check, ...result }) => [check, result]));
}

test('a sound cluster passes, and is left as it was', async () => {
  const { cluster, prefix } = clusterForTest();
  expect(await examine(cluster, prefix)).toMatchObject({
    cluster: { verdict: 'ok', detail: expect.stringMatching(/^OpenSearch \d/) },
    privileges: { verdict: 'ok' },
    shards: { verdict: 'ok' },
    template: { verdict: 'warn', detail: `${prefix} is not installed` },
  });
  for (const path of ['/_cat/indices', '/_cat/templates']) {
    expect(JSON.stringify(await call(cluster, { method: 'GET', path }))).not.toContain(prefix);
  }
  await installTemplate(cluster, parseConfig({ indices: { prefix } }));
  expect((await examine(cluster, prefix)).template.verdict).toBe('ok');
});

test('each missing privilege is named, also one that only a bulk item shows', async () => {
  const { cluster, prefix } = clusterForTest();
  const send = async (request) => {
    if (request.path === '/_bulk') return { status: 200, body: { items: [{ create: { status: 403 } }] } };
    return request.path.endsWith('/_mapping') ? { status: 403 } : cluster.send(request);
  };
  expect((await examine({ send }, prefix)).privileges).toMatchObject({
    verdict: 'fail',
    detail: 'may not send bulk requests, add fields',
  });
});

test('a refused login and a closed port get different advice', async () => {
  const proxy = await proxyForTest(clusterForTest().url);
  proxy.authorization = 'ApiKey right';
  const at = async (url) => (await examine(httpCluster({ endpoints: [url] }))).cluster;
  expect(await at(proxy.url)).toMatchObject({ verdict: 'fail', fix: expect.stringContaining('destination.auth') });
  expect(await at(`http://127.0.0.1:${await freePort()}`)).toMatchObject({ fix: expect.stringContaining('network') });
});
