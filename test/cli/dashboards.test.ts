import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { parseConfig } from '../../lambda/config/load.ts';
import { savedObjects } from '../../lambda/dashboards/generate.ts';
import { clusterForTest } from '../rig/fixtures.ts';
import { cliFolder } from '../support/cli.ts';
import { savedObjectsServer } from '../support/saved-objects-server.ts';

it("exports NDJSON for the config's indices", async () => {
  const settings = { indices: { prefix: 'shop' } };
  const { logferry } = cliFolder({ 'logferry.yaml': stringify(settings) });
  const { stdout } = await logferry(['dashboards', 'export', '--for', 'kibana']);
  expect(stdout.trimEnd().split('\n').map(JSON.parse)).toEqual(savedObjects('kibana', parseConfig(settings)));
});

it('installs in the product that goes with the cluster, and tells of edits and failures', async () => {
  const { url, prefix } = clusterForTest();
  const server = await savedObjectsServer('opensearch');
  const { logferry } = cliFolder({
    'logferry.yaml': stringify({ destination: { endpoint: url }, indices: { prefix } }),
  });
  const install = () =>
    logferry(['dashboards', 'install', '--url', `${server.url}/`], { env: { LOGFERRY_API_KEY: 'k' } });

  expect((await logferry(['dashboards', 'install'])).stderr).toContain('pass --url');
  const first = await install();
  expect(first.stdout).toContain(`Views: ${server.objects.size} created, 0 updated`);
  expect(first.stdout).toContain(
    `Requests: ${server.url}/app/dashboards?security_tenant=global#/view/${prefix}-requests`,
  );
  expect(server.headers[0].authorization).toBe('ApiKey k');

  server.edit(`${prefix}-overview`, { description: 'ours' });
  expect(await install()).toMatchObject({ code: 0, stdout: expect.stringContaining(`edited: [${prefix}] Overview`) });

  server.objects.delete(`${prefix}-latency`);
  server.refuse = () => 'unsupported_type';
  expect(await install()).toMatchObject({ code: 1, stderr: expect.stringContaining('latency (unsupported_type)') });
});
