import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadConfigFile } from '../../lambda/config/load.ts';
import { cliFolder } from '../support/cli.ts';

test('the starter config is valid as it is, and with every example turned on', async () => {
  const { logferry, path } = cliFolder();
  expect((await logferry(['init'])).code).toBe(0);
  expect(loadConfigFile(path('logferry.yaml')).config.collector).toBeUndefined();

  writeFileSync(path('all.yaml'), readFileSync(path('logferry.yaml'), 'utf8').replace(/^# /gm, ''));
  expect(loadConfigFile(path('all.yaml')).config).toMatchObject({
    collector: { senders: { shop: {} } },
    alerts: [{ name: 'checkout-errors' }],
    rules: [{ drop: true }],
  });
});

test('a config that exists is left alone', async () => {
  const { logferry, path } = cliFolder({ 'logferry.yaml': 'name: mine' });
  expect(await logferry(['init'])).toMatchObject({ code: 1, stderr: expect.stringContaining('--force') });
  expect(readFileSync(path('logferry.yaml'), 'utf8')).toBe('name: mine');
});
