import { expect, it } from 'vitest';
import { deploy } from '../rig/deployment.ts';
import { clusterForTest } from '../rig/fixtures.ts';
import { rigForTest } from '../rig/rig-fixtures.ts';
import { savedObjectsServer } from '../support/saved-objects-server.ts';

it('deploys and ships though the import fails, says so, and makes up for it later', async () => {
  const [rig, scratch] = [await rigForTest(), clusterForTest()];
  const server = await savedObjectsServer('opensearch');
  const config = (tenant) => ({
    buckets: [{ name: 'shop-logs', create: true }],
    dashboards: { url: server.url, product: 'opensearch', tenant },
  });
  server.refuse = () => 'unsupported_type';
  const [pipeline] = await deploy(rig, scratch, config('global'));
  expect(pipeline.output('Views')).toMatch(/^NOT INSTALLED.*unsupported_type/);

  rig.s3.put('shop-logs', 'shop/app.log', '{"msg":"sold","total":5}\n');
  await rig.settle();
  expect(await scratch.count()).toBe(1);

  server.refuse = () => undefined;
  rig.events.runSchedules(/Dashboards/);
  await rig.settle();
  expect(server.objects.get(`${scratch.prefix}-logs`).attributes.fields).toContain('"app.total"');
  const installed = server.objects.size;

  server.objects.clear();
  const [updated] = await deploy(rig, scratch, config('shop'));
  expect(updated.output('Views')).toBe(`${installed} created, 0 updated, 0 unchanged`);
  expect(server.headers.at(-1).securitytenant).toBe('shop');

  await updated.stack.destroy();
  expect(server.objects.size).toBe(installed);
});
