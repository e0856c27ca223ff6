import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { requestCatchUp } from '../../../lambda/backfill/catch-up.ts';
import { poll } from '../../../lambda/backfill/poll.ts';
import { COVERAGE_KEY } from '../../../lambda/subscriber/coverage.ts';
import { SEED } from '../../support/pipeline.ts';
import { awsError, DAY, HOUR, MINUTE, smallAccount } from './small-account.ts';

const SLOW_PAGES = { pageSize: 2, pageMs: 25_000 };
const arrivals = fc.array(fc.record({ afterMs: fc.nat(8 * MINUTE), lateMs: fc.nat(HOUR) }), { maxLength: 15 });

/** Runs the schedule for a while, and returns the faults. */
async function pass(account, ms) {
  const faults = [];
  for (const end = account.now + ms; account.now < end;) {
    account.now += Math.min(MINUTE, end - account.now);
    faults.push(...(await poll(account.poller)).faults);
  }
  return faults;
}

function judge(account, status) {
  const groups = [...account.groups.values()].map(({ name, createdAt }) => ({ name, createdAt, checkedAt: 0, status }));
  return account.poller.store.write(COVERAGE_KEY, { version: 1, sweptAt: account.now, pending: 0, groups });
}

describe('a polled log group', () => {
  test('has each event sent once, late or stamped ahead, though polls outlast their invocations', () =>
    fc.assert(
      fc.asyncProperty(arrivals, async (events) => {
        const account = smallAccount({ polling: { logGroups: true } }, SLOW_PAGES);
        account.createGroup('/app/web');
        await judge(account, 'uncovered');
        for (const [index, { afterMs, lateMs }] of events.entries()) {
          await pass(account, afterMs);
          account.log('/app/web', `line ${index}`, { timestamp: account.now + (index % 4 === 3 ? lateMs : -lateMs) });
        }
        await pass(account, 30 * MINUTE);
        expect(account.sent().sort()).toEqual(events.map((_, index) => `line ${index}`).sort());
      }),
      { ...SEED, numRuns: 40 },
    ));

  test('is polled past the moment that it gets a filter, and then no more', async () => {
    const account = smallAccount({ polling: { logGroups: true } });
    account.createGroup('/app/web', { createdAt: account.now - 9 * DAY });
    await judge(account, 'uncovered');
    await pass(account, MINUTE);
    account.log('/app/web', 'before the filter');
    await judge(account, 'subscribed');
    await pass(account, 15 * MINUTE);
    account.log('/app/web', 'sent by the filter');
    await pass(account, 15 * MINUTE);
    expect(account.sent()).toEqual(['before the filter']);
  });

  test('loses nothing to a long fault, and holds up no other', async () => {
    const account = smallAccount({ polling: { logGroups: true } });
    for (const name of ['/app/denied', '/app/web']) account.log(account.createGroup(name).name, `from ${name}`);
    await judge(account, 'uncovered');
    const { listEvents } = account.poller;
    account.poller.listEvents = (query) =>
      query.logGroup === '/app/denied' ? Promise.reject(awsError('AccessDeniedException')) : listEvents(query);
    expect((await pass(account, 3 * HOUR))[0]).toEqual({
      source: '/app/denied',
      error: 'AccessDeniedException: refused',
    });
    expect(account.sent()).toEqual(['from /app/web']);
    account.poller.listEvents = listEvents;
    await pass(account, 10 * MINUTE);
    expect(account.sent()).toEqual(['from /app/web', 'from /app/denied']);
  });

  test('is left alone unless polling is on', async () => {
    const account = smallAccount();
    account.log(account.createGroup('/app/web').name, 'a line');
    await judge(account, 'uncovered');
    await pass(account, 10 * MINUTE);
    expect(account.sent()).toEqual([]);
  });
});

describe('a polled bucket', () => {
  const settings = { buckets: [{ name: 'logs', notify: 'poll' }] };

  test('has each new version queued once, wherever its key sorts and however long its upload took', () =>
    fc.assert(
      fc.asyncProperty(arrivals, async (uploads) => {
        const account = smallAccount(settings, SLOW_PAGES);
        account.put('old', { lastModified: account.now - 2 * HOUR });
        await pass(account, MINUTE);
        const keys = uploads.map(({ lateMs }, index) => `${lateMs}-${index}`);
        for (const [index, { afterMs, lateMs }] of uploads.entries()) {
          await pass(account, afterMs);
          account.put(keys[index], { lastModified: account.now - lateMs });
        }
        account.put('old');
        await pass(account, 30 * MINUTE);
        expect(account.queued.sort()).toEqual([...keys, 'old'].sort());
      }),
      { ...SEED, numRuns: 40 },
    ));

  test('has what came during a long fault queued afterwards', async () => {
    const account = smallAccount(settings);
    const { send } = account.poller.queue;
    account.poller.queue.send = () => Promise.reject(awsError('KmsAccessDenied'));
    account.put('during');
    expect(await pass(account, 3 * HOUR)).not.toEqual([]);
    account.poller.queue.send = send;
    await pass(account, 10 * MINUTE);
    expect(account.queued).toEqual(['during']);
  });
});

describe('catch-up', () => {
  test.each([
    ['a new group', { filters: [{ name: 'ours' }] }, 5],
    ['an old group', { filters: [{ name: 'ours' }], createdAt: 0 }, 0],
    ['a group that did not get the filter', { filters: [{ name: 'theirs' }] }, 0],
  ])('of %s', async (_name, options, count) => {
    const account = smallAccount({}, SLOW_PAGES);
    const group = account.createGroup('/app/web', options);
    for (const days of [13, 3, 2, 1, 0]) account.log(group.name, 'a line', { timestamp: account.now - days * DAY });
    await requestCatchUp(account.poller.store, group, account.now);
    expect(await pass(account, 5 * MINUTE)).toEqual([]);
    expect(account.sent()).toHaveLength(count);
    expect(account.poller.store.objects.size).toBe(0);
  });

  test('leaves to the filter what is logged once that works', async () => {
    const account = smallAccount();
    const group = account.createGroup('/app/web', { filters: [{ name: 'ours' }] });
    await requestCatchUp(account.poller.store, group, account.now);
    await pass(account, MINUTE - 1);
    account.log(group.name, 'ERROR it failed');
    await pass(account, 1);
    for (const line of ['\tat a.B.c(B.java:1)', 'INFO a later line']) {
      account.log(group.name, line);
      await pass(account, 1);
    }
    await pass(account, 2 * MINUTE);
    expect(account.sent()).toEqual(['ERROR it failed', '\tat a.B.c(B.java:1)']);
  });

  test('of a group that is deleted meanwhile is dropped', async () => {
    const account = smallAccount();
    await requestCatchUp(account.poller.store, account.createGroup('/app/web'), account.now);
    account.groups.clear();
    expect(await pass(account, 2 * MINUTE)).toEqual([]);
    expect(account.poller.store.objects.size).toBe(0);
  });
});
