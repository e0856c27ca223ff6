import { expect, test } from 'vitest';
import { backfillStep } from '../../../lambda/backfill/backfill.ts';
import { awsError, DAY, smallAccount } from './small-account.ts';

function request(account, target, rest = {}) {
  const defaults = { since: 0, until: account.now + 1, dryRun: false, restart: false, stepBytes: 1 };
  return { backfill: 1, id: 'ab'.repeat(8), target, ...defaults, ...rest };
}

async function runToEnd(account, event) {
  for (;;) {
    const reply = await backfillStep(account.poller, event);
    if (reply.error || reply.progress.done) return reply;
  }
}

test('objects are queued once each, within the window and what the config covers', async () => {
  const buckets = [{ prefix: 'a/', suffix: '.log' }, { prefix: 'a/b/' }, { prefix: 'z/' }];
  const account = smallAccount({ buckets: buckets.map((entry) => ({ name: 'logs', notify: 'none', ...entry })) });
  for (const key of ['a/1.log', 'a/2.png', 'a/b/3.log', 'a/b/4.txt', 'ab/5.log', 'z/6.log']) account.put(key);
  account.put('a/b/', { size: 0 });
  account.put('a/old.log', { lastModified: account.now - 1 });
  account.put('a/new.log', { lastModified: account.now + 1 });
  const { progress } = await runToEnd(
    account,
    request(account, { bucket: 'logs', prefix: 'a' }, { since: account.now }),
  );
  expect(account.queued).toEqual(['a/1.log', 'a/b/3.log', 'a/b/4.txt']);
  expect(progress).toMatchObject({ count: 3, bytes: 30 });
  expect(account.poller.store.objects.size).toBe(0);
});

test('after a failure it goes on where it was, in the first window, unless told to restart', async () => {
  const account = smallAccount({ buckets: [{ name: 'logs' }] });
  for (const key of ['1', '2', '3']) account.put(key);
  const event = request(account, { bucket: 'logs', prefix: '' });
  await backfillStep(account.poller, event);
  const { send } = account.poller.queue;
  account.poller.queue.send = () => Promise.reject(awsError('KmsAccessDenied'));
  expect(await backfillStep(account.poller, event)).toEqual({ error: 'KmsAccessDenied: refused' });
  account.poller.queue.send = send;

  await backfillStep(account.poller, { ...event, since: account.now + DAY });
  expect(account.queued).toEqual(['1', '2']);
  await backfillStep(account.poller, { ...event, restart: true });
  expect(account.queued).toEqual(['1', '2', '1']);
});

test('globs take the place of include, and the rest of the selection holds', async () => {
  const logGroups = { include: '/app/*', exclude: '*secret', tags: { ship: 'yes' }, tagFields: 'team' };
  const account = smallAccount({ logGroups });
  const tags = { ship: 'yes', team: 'red' };
  for (const name of ['/old/web', '/old/secret', '/app/web', '/logferry/own/old']) account.createGroup(name, { tags });
  account.createGroup('/old/untagged');
  account.createGroup('/old/cheap', { tags, logClass: 'INFREQUENT_ACCESS' });
  for (const name of account.groups.keys()) account.log(name, `from ${name}`);

  const { progress } = await runToEnd(account, request(account, { logGroups: ['/old/*', '*old*'] }));
  expect(account.payloads).toMatchObject([{ logGroup: '/old/web', labels: { team: 'red' } }]);
  expect(progress.skipped).toEqual([
    { logGroup: '/old/secret', reason: expect.stringContaining('excludes') },
    { logGroup: '/old/untagged', reason: expect.stringContaining('tags') },
    { logGroup: '/old/cheap', reason: expect.stringContaining('INFREQUENT_ACCESS') },
  ]);
});

test('up to now, a stack trace that is still being written is sent whole, and what begins later is left', async () => {
  const account = smallAccount();
  account.createGroup('/app/web');
  const trace = ['java.io.IOException: shut', '\tat a.B.c(B.java:1)', '\tat a.B.d(B.java:2)'];
  const startedAt = account.now;
  for (const line of trace.slice(0, 2)) account.log('/app/web', line);
  const event = request(account, { logGroups: ['/app/*'] }, { until: startedAt + DAY, stepBytes: 1e6 });
  await backfillStep(account.poller, event);
  account.log('/app/web', trace[2], { timestamp: startedAt });
  account.log('/app/web', 'INFO begun later');
  await runToEnd(account, event);
  expect(account.payloads.map(({ logEvents }) => logEvents.map(({ message }) => message))).toEqual([trace]);
});

test.each([
  ['a window in the past', (now) => ({ until: now - DAY })],
  ['a dry run', () => ({ dryRun: true })],
])('%s does not wait', async (_, settings) => {
  const account = smallAccount();
  account.createGroup('/app/web');
  const { now } = account;
  const { progress } = await backfillStep(account.poller, request(account, { logGroups: ['*'] }, settings(now)));
  expect([progress.done, account.now]).toEqual([true, now]);
});

test.each([
  [{ bucket: 'other', prefix: '' }, 'no entry under buckets covers s3://other/'],
  [{ bucket: 'logs', prefix: 'private/' }, 'no entry under buckets covers s3://logs/private/'],
  [{ logGroups: ['/none/*'] }, 'no log group in 111122223333, eu-west-1 matches /none/*'],
  [{ table: 'logs' }, 'use the release that deployed it'],
])('%j is refused with the reason', async (target, reason) => {
  const account = smallAccount({ buckets: [{ name: 'logs', prefix: 'app/' }] });
  account.put('private/1');
  expect((await runToEnd(account, request(account, target))).error).toContain(reason);
  expect(account.queued).toEqual([]);
});
