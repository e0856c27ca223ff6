import { SQSClient } from '@aws-sdk/client-sqs';
import { expect, test } from 'vitest';
import { clusterForTest } from '../rig/fixtures.ts';

test("an SDK client in a test gets dummy credentials and a loopback endpoint, never the user's", async () => {
  const credentials = await new SQSClient().config.credentials();
  expect(credentials).toMatchObject({ accessKeyId: 'local', secretAccessKey: 'local' });
  expect(credentials.sessionToken).toBeUndefined();
  expect(new URL(process.env.AWS_ENDPOINT_URL).hostname).toBe('127.0.0.1');
  expect(Object.keys(process.env).filter((name) => /^AWS_(PROFILE|ENDPOINT_URL_)/.test(name))).toEqual([]);
});

test('a scratch cluster sees and removes only its own indices', async () => {
  const [one, other] = [clusterForTest(), clusterForTest()];
  await one.cluster.send({ method: 'POST', path: `/${one.prefix}-a/_doc`, body: { owner: 'one' } });
  await one.cluster.send({ method: 'POST', path: `/${other.prefix}-a/_doc`, body: { owner: 'other' } });
  expect(await one.documents()).toEqual([{ owner: 'one' }]);
  await one.remove();
  expect([await one.count(), await other.count()]).toEqual([0, 1]);
});
