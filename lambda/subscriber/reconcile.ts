import type { Verdict } from './coverage.ts';
import type { Clock, LogGroup, LogsApi } from './logs-api.ts';
import type { Selection } from './selection.ts';

export interface Subscriber {
  readonly logs: LogsApi;
  readonly clock: Clock;
  readonly selection: Selection;
  readonly filterName: string;
  readonly forwarderArn: string;
  /** Has what the group logged so far sent. Called before its filter is added. */
  requestCatchUp(group: LogGroup): Promise<void>;
  /** Called once the filter is in place or gone. */
  onChange(group: LogGroup, change: 'added' | 'updated' | 'removed'): Promise<void>;
}

/** Makes one group's filter what the selection asks for. Throws if that may work another time. */
export async function reconcile(subscriber: Subscriber, group: LogGroup): Promise<Verdict> {
  const { logs, clock, selection, filterName, forwarderArn } = subscriber;
  const isListed = selection.admitsName(group.name);
  const tags = isListed && selection.needsTags ? await logs.listTags(group.name) : undefined;
  const isWanted = isListed && selection.admitsTags(tags ?? {});
  const unwanted = isListed ? 'untagged' : 'unlisted';
  const verdict = (status: Verdict['status'], reason?: string): Verdict => ({
    name: group.name,
    createdAt: group.createdAt,
    checkedAt: clock.now(),
    status,
    reason,
    fingerprint: selection.fingerprint,
    labels: tags && selection.labelsOf(tags),
  });

  if (group.logClass !== 'STANDARD') {
    const reason = `its class is ${group.logClass}, and only STANDARD groups can be subscribed`;
    return isWanted ? verdict('uncovered', reason) : verdict(unwanted);
  }
  const filters = await logs.listFilters(group.name);
  const own = filters.find(({ name }) => name === filterName);
  if (!isWanted) {
    if (own) {
      await logs.deleteFilter(group.name, filterName);
      await subscriber.onChange(group, 'removed');
    }
    return verdict(unwanted);
  }
  if (own?.destinationArn === forwarderArn && own.pattern === selection.filterPattern) return verdict('subscribed');
  if (!own) await subscriber.requestCatchUp(group);
  try {
    await logs.putFilter(group.name, {
      name: filterName,
      destinationArn: forwarderArn,
      pattern: selection.filterPattern,
    });
  } catch (error) {
    if ((error as Error).name !== 'LimitExceededException' || own) throw error;
    const others = filters.map(({ name }) => name).join(', ');
    return verdict('uncovered', `it has no free subscription filter slot: remove one of ${others}`);
  }
  await subscriber.onChange(group, own ? 'updated' : 'added');
  return verdict('subscribed');
}

/** Subscribes a group that was just created. The next sweep records it. */
export async function reconcileNewGroup(subscriber: Subscriber, name: string): Promise<void> {
  if (!subscriber.selection.admitsName(name)) return;
  const { groups } = await subscriber.logs.listGroups({ prefix: name });
  const group = groups.find((candidate) => candidate.name === name);
  if (group) await reconcile(subscriber, group);
}
