import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { answer, type ResourceEvent } from '../../../lambda/setup/custom-resource.ts';
import { close, listen } from '../../rig/loopback.ts';

async function cloudFormation(failures = 0) {
  const replies: unknown[] = [];
  let requests = 0;
  const server = createServer(async (request, response) => {
    const reply = await json(request);
    const isSigned = request.method === 'PUT' && !request.headers['content-type'];
    if (++requests > failures && isSigned) replies.push(reply);
    else response.statusCode = 503;
    response.end();
  });
  const ResponseURL = `http://127.0.0.1:${await listen(server)}`;
  onTestFinished(() => close(server));
  const event = { RequestType: 'Update', ResponseURL, RequestId: 'r', PhysicalResourceId: 'before' };
  return { replies, event: event as ResourceEvent };
}

test('success is reported, again if the first answer is lost', async () => {
  const { event, replies } = await cloudFormation(1);
  await answer(event, 600_000, async () => ({ data: { Key: 'k' } }));
  expect(replies).toMatchObject([
    { Status: 'SUCCESS', RequestId: 'r', PhysicalResourceId: 'before', Data: { Key: 'k' } },
  ]);
});

test('a failure is reported with its reason, and so is work that hangs', async () => {
  const { event, replies } = await cloudFormation();
  await answer(event, 600_000, () => Promise.reject(new Error('no such bucket')));
  await answer(event, 10_001, () => new Promise(() => {}));
  expect(replies).toMatchObject([
    { Status: 'FAILED', Reason: 'no such bucket', PhysicalResourceId: 'before' },
    { Status: 'FAILED', Reason: 'the function ran out of time' },
  ]);
});

test('work that was handed over is left for the next invocation to report', async () => {
  const { event, replies } = await cloudFormation();
  await answer(event, 600_000, async () => ({ handedOver: true }));
  expect(replies).toEqual([]);
});
