import { expect, test } from 'vitest';
import {
  announceRemoval,
  needsAnotherRound,
  removalSweep,
  untilRemoval,
} from '../../../lambda/subscriber/lifecycle.ts';
import { sweep } from '../../../lambda/subscriber/sweep.ts';
import { memoryStore } from '../../support/memory-store.ts';
import { Account, failure } from './account.ts';

const ALL = { include: ['*'] };

async function subscribedAccount(count: number) {
  const account = new Account();
  for (let index = 0; index < count; index++) account.add(`/app/${index}`);
  await account.sweep(ALL);
  return account;
}

async function destroy(account: Account, secondsEachRound: number) {
  for (let round = 1; ; round++) {
    await account.clock.sleep(2000);
    const deadline = account.clock.now() + secondsEachRound * 1000;
    account.coverage = await removalSweep(account.subscriber(ALL), account.coverage, deadline);
    if (!needsAnotherRound(account.coverage, round, account.clock.now() >= deadline)) return round;
  }
}

test('destroying removes every filter, over as many rounds as it takes', async () => {
  const account = await subscribedAccount(400);
  expect(await destroy(account, 30)).toBe(3);
  expect(account.subscribed()).toEqual([]);
});

test('destroying finds the filters even if the record of them is lost', async () => {
  const account = await subscribedAccount(400);
  account.coverage = undefined;
  await destroy(account, 540);
  expect(account.subscribed()).toEqual([]);
});

test('a sweep that is still running when the stack is destroyed puts no filter back', async () => {
  const account = new Account();
  account.add('/app/web');
  const store = memoryStore(() => account.clock.now());
  const subscriber = account.subscriber(ALL);
  const running = { ...subscriber, logs: untilRemoval(subscriber.logs, store) };
  const goOn = () => sweep(running, { previous: undefined, deadline: account.clock.now() + 60_000 });
  await goOn();
  expect(account.subscribed()).toEqual(['/app/web']);

  await announceRemoval(store);
  await destroy(account, 30);
  await goOn();
  expect(account.subscribed()).toEqual([]);
});

test('a filter that cannot be removed fails the destroy by name', async () => {
  const account = await subscribedAccount(3);
  account.interfere = (call, group) => {
    if (call === 'deleteFilter' && group === '/app/1') throw failure('AccessDeniedException');
  };
  await expect(destroy(account, 30)).rejects.toThrow('such as /app/1');
});

test('switching to an account policy removes the filters', async () => {
  const account = await subscribedAccount(3);
  await account.sweep({ ...ALL, subscribeBy: 'accountPolicy' });
  expect(account.subscribed()).toEqual([]);
});
