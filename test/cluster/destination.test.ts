import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test, vi } from 'vitest';
import { connectDestination } from '../../lambda/aws/destination.ts';
import { type Cluster, call } from '../../lambda/cluster/cluster.ts';
import { detectEngine } from '../../lambda/cluster/engine.ts';
import { destinationSchema } from '../../lambda/config/destination.ts';
import { clusterForSuite } from '../rig/fixtures.ts';
import { close, listen } from '../rig/loopback.ts';
import { CERTIFICATE, type Guard, guardedCluster, signedWith } from './guarded-cluster.ts';

const { url, prefix } = clusterForSuite();
const secrets = new Map([['ca', CERTIFICATE]]);
const reads: string[] = [];
const secretsManager = createServer(async (request, response) => {
  const { SecretId } = (await json(request)) as { SecretId: string };
  reads.push(SecretId);
  response.end(JSON.stringify({ SecretString: secrets.get(SecretId) }));
});
vi.stubEnv('AWS_ENDPOINT_URL', `http://127.0.0.1:${await listen(secretsManager)}`);
afterAll(() => close(secretsManager));

function newSecret(value: string) {
  const id = randomUUID();
  secrets.set(id, value);
  return id;
}

async function connect(guard: Guard, auth: object, others: object = { caSecret: 'ca' }) {
  return connectDestination(destinationSchema.parse({ endpoint: await guardedCluster(url, guard), auth, ...others }));
}

/** Writes a plain and a compressed bulk request, and finds both documents. */
async function expectRoundTrip(cluster: Cluster) {
  const word = `größe${randomUUID().replaceAll('-', '')}`;
  const body = Buffer.from(`{"create":{"_index":"${prefix}-auth"}}\n{"message":"${word}"}\n`);
  const bulk = {
    method: 'POST',
    path: '/_bulk',
    query: { refresh: true, filter_path: 'errors,items.*.status' },
  } as const;
  await call(cluster, { ...bulk, body });
  await call(cluster, { ...bulk, body: gzipSync(body), headers: { 'content-encoding': 'gzip' } });
  const path = `/${prefix}-*,${encodeURIComponent(`${prefix}-é*`)}/_count`;
  expect(await call(cluster, { method: 'GET', path, query: { q: `message:(${word} OR "a b+c")` } })).toMatchObject({
    count: 2,
  });
  expect((await detectEngine(cluster)).name).toBe('OpenSearch');
}

const sends =
  (header: string): Guard =>
  (request) =>
    request.headers.authorization === header;

test('SigV4 signatures verify, and not under another key or region', async () => {
  const auth = { type: 'sigv4', region: 'eu-west-1' };
  const secretKey = process.env.AWS_SECRET_ACCESS_KEY ?? '';
  await expectRoundTrip(await connect(signedWith(secretKey, 'eu-west-1'), auth));
  for (const guard of [signedWith('another', 'eu-west-1'), signedWith(secretKey, 'us-east-1')]) {
    await expect(detectEngine(await connect(guard, auth))).rejects.toThrow('401');
  }
});

test.each([`${btoa('id:key')}\n`, JSON.stringify({ encoded: btoa('id:key') }), '{"id": "id", "api_key": "key"}'])(
  'an API key stored as %j is accepted',
  async (value) => {
    await expectRoundTrip(
      await connect(sends(`ApiKey ${btoa('id:key')}`), { type: 'apiKey', secret: newSecret(value) }),
    );
  },
);

test('a password is read once, and again only when it has been rotated', async () => {
  const login = (password: string) => JSON.stringify({ username: 'shipper', password });
  const secret = newSecret(login('pä:ss'));
  let password = 'pä:ss';
  const guard: Guard = (...request) =>
    sends(`Basic ${Buffer.from(`shipper:${password}`).toString('base64')}`)(...request);
  const cluster = await connect(guard, { type: 'password', secret });
  await expectRoundTrip(cluster);
  password = 'rotated';
  secrets.set(secret, login(password));
  await expectRoundTrip(cluster);
  expect(reads.filter((id) => id === secret)).toHaveLength(2);
  password = 'not in the secret';
  await expect(detectEngine(cluster)).rejects.toThrow('401');
});

test('a secret of the wrong form is named and not quoted', async () => {
  const secret = newSecret('hunter2');
  const failure = await detectEngine(await connect(() => true, { type: 'password', secret })).catch(String);
  expect(failure).toContain(`${secret} must hold {"username"`);
  expect(failure).not.toContain('hunter2');
});

test('a certificate from an unknown CA is refused before anything is sent', async () => {
  const guard = vi.fn(() => true);
  await expect(detectEngine(await connect(guard, { type: 'none' }, {}))).rejects.toThrow(/certificate/);
  expect(guard).not.toHaveBeenCalled();
});

test('a dead endpoint is passed over', async () => {
  const endpoint = ['https://127.0.0.1:1', await guardedCluster(url, signedWith('local', 'us-east-1'))];
  const destination = destinationSchema.parse({ endpoint, auth: { type: 'sigv4' }, caSecret: 'ca' });
  await expectRoundTrip(await connectDestination(destination));
});
