import {
  CloudWatchLogsClient,
  DescribeSubscriptionFiltersCommand,
  paginateDescribeLogGroups,
  paginateFilterLogEvents,
} from '@aws-sdk/client-cloudwatch-logs';
import { expect, test } from 'vitest';
import { rigForTest } from '../../rig/rig-fixtures.ts';

async function connect() {
  const rig = await rigForTest();
  return { rig, logs: rig.logs(), client: new CloudWatchLogsClient({ ...rig.clientConfig(), maxAttempts: 1 }) };
}

test('groups are listed 50 to a page', async () => {
  const { logs, client } = await connect();
  for (let group = 0; group < 120; group++) logs.createGroup(`/app/${group}`);
  const pages = await Array.fromAsync(paginateDescribeLogGroups({ client }, {}));
  expect(pages.map(({ logGroups }) => logGroups.length)).toEqual([50, 50, 20]);
});

test('events are filtered by time and pattern, in pages of which the first is empty', async () => {
  const { logs, client } = await connect();
  logs.createGroup('/app');
  logs.write('/app', 'one', ['ERROR late'], 3000);
  logs.write('/app', 'two', ['ERROR a', 'fine', 'ERROR ignored', 'ERROR b'], 2000);
  logs.write('/app', 'one', ['ERROR early'], 1000);
  const input = { logGroupName: '/app', startTime: 2000, filterPattern: 'ERROR -ignored', limit: 2 };
  const pages = await Array.fromAsync(paginateFilterLogEvents({ client }, input));
  expect(pages.map(({ events }) => events.map(({ message }) => message))).toEqual([
    [],
    ['ERROR a', 'ERROR b'],
    ['ERROR late'],
  ]);
  expect(pages[1].events[0].eventId).toMatch(/^\d{56}$/);
});

test('calls over the quota are throttled', async () => {
  const { rig, logs, client } = await connect();
  logs.createGroup('/app');
  rig.logsApi.quotas.DescribeSubscriptionFilters = 1;
  const describe = () => client.send(new DescribeSubscriptionFiltersCommand({ logGroupName: '/app' }));
  await expect(Promise.all(Array.from({ length: 10 }, describe))).rejects.toThrow('Rate exceeded');
});
