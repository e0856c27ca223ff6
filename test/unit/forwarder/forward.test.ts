import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { logGroupsSchema } from '../../../lambda/config/log-groups.ts';
import { queueMessageSchema } from '../../../lambda/envelope/queue-message.ts';
import { forwardPayload, relayNotifications } from '../../../lambda/forwarder/forward.ts';
import { labelLookup } from '../../../lambda/forwarder/labels.ts';
import { publishPayload } from '../../../lambda/forwarder/publish.ts';
import { compileSelection } from '../../../lambda/subscriber/selection.ts';

function setUp() {
  const published: { body: string; tenant: string }[] = [];
  const stored = new Map<string, Buffer>();
  const outlet = {
    storeBucket: 'store',
    publish: async (body: string, tenant: string) => void published.push({ body, tenant }),
    store: async (key: string, bytes: Buffer) => void stored.set(key, bytes),
  };
  const forwarder = { outlet, region: 'eu-west-1', admits: (group: string) => group !== '/unwanted' };
  const messages = () => published.map(({ body }) => queueMessageSchema.parse(JSON.parse(body)));
  return { forwarder, outlet, published, stored, messages };
}

const pack = (payload: object) => gzipSync(JSON.stringify(payload)).toString('base64');
const delivery = (logGroup: string, message = 'hello', messageType = 'DATA_MESSAGE') =>
  pack({
    messageType,
    owner: '111111111111',
    logGroup,
    logStream: 's',
    logEvents: [{ id: '1', timestamp: 1, message }],
  });

test('a payload travels as it came, with its region and labels', async () => {
  const { forwarder, messages } = setUp();
  const data = delivery('/app');
  await forwardPayload({ ...forwarder, labelsOf: async (group) => ({ team: group }) }, data);
  expect(messages()).toEqual([{ logferry: 1, type: 'payload', region: 'eu-west-1', labels: { team: '/app' }, data }]);
});

test('each log group is one tenant, whatever its length and the order of keys', async () => {
  const { forwarder, published } = setUp();
  const long = `/${randomBytes(255).toString('hex')}`;
  const reordered = pack({ logEvents: [], logGroup: long, owner: '111111111111', messageType: 'DATA_MESSAGE' });
  for (const data of [delivery(long), reordered, delivery('/b')]) await forwardPayload(forwarder, data);
  const [first, second, third] = published.map(({ tenant }) => tenant);
  expect(first).toMatch(/^\w{1,128}$/);
  expect(second).toBe(first);
  expect(third).not.toBe(first);
});

test('probes and unwanted groups go no further', async () => {
  const { forwarder, published } = setUp();
  await forwardPayload(forwarder, delivery('', 'probe', 'CONTROL_MESSAGE'));
  await forwardPayload(forwarder, delivery('/unwanted'));
  expect(published).toEqual([]);
});

test('an event of 700 KB that does not compress goes whole by pointer, stored once however often it is retried', async () => {
  const { forwarder, stored, messages } = setUp();
  const data = delivery('/app', randomBytes(525_000).toString('base64'));
  await forwardPayload(forwarder, data);
  await forwardPayload(forwarder, data);
  const [[key, bytes], ...others] = stored;
  expect(others).toEqual([]);
  expect(bytes.toString('base64')).toBe(data);
  expect(key).toMatch(/^payloads\//);
  expect(messages()[0]).toEqual({ logferry: 1, type: 'pointer', region: 'eu-west-1', bucket: 'store', key });
});

test("a pointer is used from exactly one byte over the topic's limit", async () => {
  const { outlet, published, messages } = setUp();
  const payload = { owner: '1', region: 'r', logGroup: 'g', labels: { team: 'é' } };
  await publishPayload(outlet, { ...payload, data: '' });
  const room = 262_144 - Buffer.byteLength(published[0].body);
  for (const length of [room, room + 1]) await publishPayload(outlet, { ...payload, data: 'A'.repeat(length) });
  expect(messages().map(({ type }) => type)).toEqual(['payload', 'payload', 'pointer']);
});

test('a damaged payload fails, so that Lambda keeps it, without being quoted', async () => {
  const data = gzipSync('private words').toString('base64');
  await expect(forwardPayload(setUp().forwarder, data)).rejects.toThrow(/^the payload is not JSON$/);
});

test('only the notifications that could not be relayed are handed back', async () => {
  const publish = async (body: string) => {
    if (body === 'b') throw new Error('throttled');
  };
  const notifications = ['a', 'b', 'c'].map((body) => ({ messageId: body, body, eventSourceARN: 'queue' }));
  expect(await relayNotifications({ ...setUp().outlet, publish }, notifications)).toMatchObject([{ messageId: 'b' }]);
});

test("labels come from the subscriber's record, else from one call, until they expire", async () => {
  const selection = compileSelection(logGroupsSchema.parse({ tagFields: ['team'] }));
  const verdict = { createdAt: 0, checkedAt: 0, status: 'subscribed', labels: { team: 'recorded' } } as const;
  const groups = [
    { ...verdict, name: '/known', fingerprint: selection.fingerprint },
    { ...verdict, name: '/stale', fingerprint: 'earlier' },
  ];
  let now = 0;
  const listTags = vi.fn(async () => ({ team: 'asked', cost: 'private' }));
  const readCoverage = async () => ({ version: 1 as const, sweptAt: 0, pending: 0, groups });
  const labelsOf = labelLookup({ selection, now: () => now, readCoverage, listTags });
  expect(await labelsOf('/known')).toEqual({ team: 'recorded' });
  expect([await labelsOf('/stale'), await labelsOf('/stale')]).toEqual([{ team: 'asked' }, { team: 'asked' }]);
  expect(listTags).toHaveBeenCalledOnce();
  now += 300_000;
  await labelsOf('/stale');
  expect(listTags).toHaveBeenCalledTimes(2);
});
