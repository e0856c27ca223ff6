import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCoverage, uncoveredGroups } from '../../../lambda/subscriber/coverage.ts';
import { reconcileNewGroup } from '../../../lambda/subscriber/reconcile.ts';
import { Account, failure, foreignFilter, OURS } from './account.ts';

const ALL = { include: ['*'] };

function accountWith(count: number) {
  const account = new Account();
  for (let index = 0; index < count; index++) account.add(`/app/${index}`);
  return account;
}

test('of 1,000 groups behind a throttling API, 999 are subscribed and the full one is reported', async () => {
  const account = accountWith(999);
  const theirs = [foreignFilter('audit'), foreignFilter('siem')];
  account.add('/app/full', { filters: theirs });
  let calls = 0;
  account.interfere = () => {
    if (++calls % 13 === 0) throw failure('ThrottlingException');
  };
  const coverage = await account.sweep(ALL);
  expect(account.subscribed()).toHaveLength(999);
  expect(uncoveredGroups(coverage)).toMatchObject([
    { name: '/app/full', reason: expect.stringContaining('audit, siem') },
  ]);
  expect(account.groups.get('/app/full')?.filters).toEqual(theirs);
  expect(account.overQuota).toBe(0);
  expect(parseCoverage(JSON.parse(JSON.stringify(coverage)))).toEqual(coverage);
});

test('sweeps that run out of time go on where the last one stopped', async () => {
  const account = accountWith(300);
  const first = await account.sweep(ALL, 20);
  expect(first.pending).toBe(300 - account.subscribed().length);
  expect(first.pending).toBeGreaterThan(150);
  for (let round = 0; round < 3; round++) await account.sweep(ALL, 20);
  expect(account.coverage?.pending).toBe(0);
  expect(account.calls.putFilter).toHaveLength(300);
});

test('an account too big to list in one sweep is covered over several', async () => {
  const account = accountWith(3000);
  const settings = { include: ['/app/*99'] };
  expect((await account.sweep(settings, 6)).resume).toBeDefined();
  for (let round = 0; round < 5; round++) await account.sweep(settings, 6);
  expect(account.subscribed()).toHaveLength(30);
  expect(account.coverage?.groups.filter(({ status }) => status === 'subscribed')).toHaveLength(30);
});

test('a settled account costs a bounded number of calls, and a filter removed by hand comes back', async () => {
  const account = accountWith(500);
  await account.sweep(ALL);
  for (const group of account.groups.values()) group.filters = [];
  await account.sweep(ALL);
  expect(account.calls.listFilters).toHaveLength(500 + 300);
  await account.sweep(ALL);
  expect(account.subscribed()).toHaveLength(500);
});

test("no pipeline's own groups are subscribed, whatever the config says", async () => {
  const account = new Account();
  const own = ['/logferry/test/consumer', '/logferry/other/setup'];
  for (const name of own) account.add(name);
  const settings = { include: ['*', ...own] };
  await account.sweep(settings);
  await reconcileNewGroup(account.subscriber(settings), own[0]);
  expect(account.subscribed()).toEqual([]);
});

test('a class that cannot be subscribed is reported, and never tried', async () => {
  const account = new Account();
  account.add('/cheap', { logClass: 'INFREQUENT_ACCESS' });
  expect(uncoveredGroups(await account.sweep(ALL))[0].reason).toContain('INFREQUENT_ACCESS');
  expect(account.calls.putFilter).toBeUndefined();
});

test('a failure is reported and tried again; a deleted group is forgotten', async () => {
  const account = accountWith(2);
  account.interfere = (call) => {
    if (call === 'listFilters') account.groups.delete('/app/1');
    if (call === 'putFilter') throw failure('AccessDeniedException');
  };
  expect((await account.sweep(ALL)).groups).toMatchObject([
    { name: '/app/0', status: 'uncovered', reason: 'AccessDeniedException: said the service' },
  ]);
  account.interfere = () => {};
  expect((await account.sweep(ALL)).groups).toMatchObject([{ status: 'subscribed' }]);
});

test('a group subscribed at its creation loses the filter if the config changes before any sweep saw it', async () => {
  const account = accountWith(12);
  await reconcileNewGroup(account.subscriber(ALL), '/app/1');
  await account.sweep({ include: ['/other'] });
  expect(account.changes).toEqual(['catch up /app/1', 'added /app/1', 'removed /app/1']);
});

test('after any changes of config and tags, just the selected groups have the filter and others keep theirs', async () => {
  const names = ['/a/prod', '/a/dev', '/b/prod', '/b/dev'];
  const step = fc.record({
    include: fc.constantFrom('/', '/a/', '/b/'),
    exclude: fc.constantFrom('prod', 'dev', 'none'),
    byTag: fc.boolean(),
    filterPattern: fc.constantFrom('', 'ERROR'),
    tagged: fc.subarray(names),
  });
  const property = fc.asyncProperty(fc.array(step, { maxLength: 5 }), async (steps) => {
    const account = new Account();
    for (const name of names) account.add(name, { filters: [foreignFilter(`${OURS}-2`)] });
    for (const { include, exclude, byTag, filterPattern, tagged } of steps) {
      for (const [name, group] of account.groups) group.tags = { ship: tagged.includes(name) ? 'yes' : 'no' };
      await account.sweep({
        include: `${include}*`,
        exclude: `*${exclude}`,
        tags: byTag ? { ship: 'y*' } : {},
        filterPattern,
      });
      for (const [name, { filters }] of account.groups) {
        const isWanted = name.startsWith(include) && !name.endsWith(exclude) && (!byTag || tagged.includes(name));
        const own = isWanted ? [{ name: OURS, destinationArn: 'forwarder', pattern: filterPattern }] : [];
        expect(filters).toEqual([foreignFilter(`${OURS}-2`), ...own]);
      }
    }
  });
  await fc.assert(property, { seed: 1 });
});
