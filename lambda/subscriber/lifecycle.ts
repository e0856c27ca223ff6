import type { Store } from '../backfill/ports.ts';
import type { LogGroupsConfig } from '../config/log-groups.ts';
import { STORE_PREFIX } from '../config/store-layout.ts';
import type { Coverage } from './coverage.ts';
import type { LogsApi } from './logs-api.ts';
import type { Subscriber } from './reconcile.ts';
import { compileSelection, type Selection } from './selection.ts';
import { sweep } from './sweep.ts';

/** Rounds of under ten minutes, within the hour that CloudFormation waits. */
const MOST_REMOVAL_ROUNDS = 5;
const REMOVAL_KEY = `${STORE_PREFIX.subscriber}removal.json`;

/** Under an account policy no group needs a filter, so any that are left from before are removed. */
export function filterSelection(config: LogGroupsConfig): Selection {
  return compileSelection(config.subscribeBy === 'filter' ? config : { ...config, include: [] });
}

/** For good: a stack that is deployed again has a new store. */
export function announceRemoval(store: Pick<Store, 'write'>): Promise<void> {
  return store.write(REMOVAL_KEY, { version: 1 });
}

/** A sweep can still be running when the stack is destroyed or rolled back, and must not put back what is removed. */
export function untilRemoval(logs: LogsApi, store: Pick<Store, 'read'>): LogsApi {
  return {
    ...logs,
    async putFilter(group, filter) {
      if (await store.read(REMOVAL_KEY)) throw new Error('the stack is being destroyed');
      await logs.putFilter(group, filter);
    },
  };
}

/** One round of removing all of the stack's filters. */
export function removalSweep(
  subscriber: Subscriber,
  previous: Coverage | undefined,
  deadline: number,
): Promise<Coverage> {
  const selection = { ...subscriber.selection, admitsName: () => false };
  return sweep({ ...subscriber, selection }, { previous, deadline, mostRechecks: Number.POSITIVE_INFINITY });
}

/** Throws if filters are left after the last round, so that the forwarder is not deleted from under them. */
export function needsAnotherRound(coverage: Coverage, round: number, ranOutOfTime: boolean): boolean {
  const left = coverage.groups.filter(({ status }) => status === 'subscribed');
  if (round < MOST_REMOVAL_ROUNDS) return left.length > 0 || ranOutOfTime || coverage.resume !== undefined;
  if (!left[0]) return false;
  throw new Error(`${left.length} log groups, such as ${left[0].name}, still have the filter: destroy the stack again`);
}
