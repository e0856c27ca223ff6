import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import { handler } from '../../../lambda/handlers/setup.ts';
import { close, listen } from '../../rig/loopback.ts';

const rule = (id) =>
  `<QueueConfiguration><Id>${id}</Id><Queue>arn:aws:sqs:::q</Queue><Event>s3:ObjectCreated:*</Event></QueueConfiguration>`;
const holding = (rules) => [200, `<NotificationConfiguration>${rules}</NotificationConfiguration>`];

/** Stands in for CloudFormation's response URL, and for whatever else the test's `respond` plays. */
const served = { respond: undefined, puts: [], answer: undefined };
const server = createServer(async (request, response) => {
  const body = await text(request);
  if (request.url === '/answer') {
    served.answer = JSON.parse(body);
    return void response.end();
  }
  const [status, reply, headers] = served.respond(request);
  if (request.method === 'PUT' && status === 200) served.puts.push({ path: request.url, body });
  response.writeHead(status, headers).end(reply);
});
const url = `http://127.0.0.1:${await listen(server)}`;
vi.stubEnv('AWS_ENDPOINT_URL', url);
vi.stubEnv('LOGFERRY_STACK_NAME', 'logs');
afterAll(() => close(server));
beforeEach(() => void served.puts.splice(0));

async function ask(kind, ResourceProperties, change = { RequestType: 'Create' }) {
  const event = { ResourceType: `Custom::Logferry${kind}`, ResponseURL: `${url}/answer`, LogicalResourceId: 'It' };
  await handler({ ...event, ...change, ResourceProperties }, { getRemainingTimeInMillis: () => 300_000 });
  return served.answer;
}

const byEventBridge = { Bucket: 'theirs', Wanted: JSON.stringify({ eventBridge: true, rules: [] }) };
const remove = (PhysicalResourceId) =>
  ask('BucketNotifications', byEventBridge, { RequestType: 'Delete', PhysicalResourceId });

test("a bucket in another region is refused, since this region's rule would never hear of its objects", async () => {
  const moved = [301, '<Error><Code>PermanentRedirect</Code></Error>', { 'x-amz-bucket-region': 'eu-north-1' }];
  served.respond = ({ headers }) => (headers.authorization.includes('/eu-north-1/') ? holding('') : moved);
  expect(await ask('BucketNotifications', byEventBridge)).toMatchObject({
    Status: 'FAILED',
    Reason: expect.stringContaining('theirs is in another region'),
  });
  expect(served.puts).toEqual([]);
});

test("destroying leaves a bucket with no rule of the stack's alone, whatever state the others' targets are in", async () => {
  served.respond = () => holding(rule('thumbnails'));
  expect((await remove('theirs')).Status).toBe('SUCCESS');
  expect(served.puts).toEqual([]);
});

test('rolling back removes the rule of a creation that CloudFormation cancelled and so has no id for', async () => {
  served.respond = () => holding(rule('logferry/logs/0') + rule('thumbnails'));
  expect((await remove('logs-It-1A2B3C')).Status).toBe('SUCCESS');
  expect(served.puts.map(({ body }) => body.match(/(?<=<Id>)[^<]+/g))).toEqual([['thumbnails']]);
});

test('only a bucket that was wired up can fail its clean-up', async () => {
  served.respond = () => [403, '<Error><Code>AllAccessDisabled</Code></Error>'];
  expect((await remove('It')).Status).toBe('SUCCESS');
  expect((await remove('logs-It-1A2B3C')).Status).toBe('SUCCESS');
  expect((await remove('theirs')).Status).toBe('FAILED');
});

test('a new domain that does not know its master user yet is asked again, rather than rolled back', async () => {
  const refusals = [403, 503, 403];
  served.respond = () => [refusals.shift() ?? 200, '{}'];
  const members = { reader: [], writer: ['consumer'], manager: [], developer: [], administrator: ['setup'] };
  const Access = JSON.stringify({ indexPrefix: 'logs', ...members });
  expect((await ask('DomainAccess', { Endpoint: url, Access })).Status).toBe('SUCCESS');
  expect(served.puts).toContainEqual({
    path: '/_plugins/_security/api/rolesmapping/logferry_writer',
    body: '{"backend_roles":["consumer"]}',
  });
});
