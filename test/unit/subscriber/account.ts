import { logGroupsSchema } from '../../../lambda/config/log-groups.ts';
import type { Coverage } from '../../../lambda/subscriber/coverage.ts';
import { filterSelection } from '../../../lambda/subscriber/lifecycle.ts';
import { type Clock, type Filter, type LogsApi, paced } from '../../../lambda/subscriber/logs-api.ts';
import type { Subscriber } from '../../../lambda/subscriber/reconcile.ts';
import { sweep } from '../../../lambda/subscriber/sweep.ts';

export const OURS = 'logferry-test';

interface Group {
  createdAt: number;
  logClass: string;
  tags: Record<string, string>;
  filters: Filter[];
}

/** Jumps to the next sleeper's time whenever nothing else can run. */
function virtualClock(): Clock {
  let now = 1_000_000;
  const sleepers: { at: number; wake: () => void }[] = [];
  return {
    now: () => now,
    sleep: (ms) =>
      new Promise((wake) => {
        sleepers.push({ at: now + ms, wake });
        setImmediate(() => {
          const [next] = sleepers.sort((a, b) => a.at - b.at).splice(0, 1);
          now = Math.max(now, next.at);
          next.wake();
        });
      }),
  };
}

export function failure(name: string) {
  return Object.assign(new Error('said the service'), { name });
}

export function foreignFilter(name: string): Filter {
  return { name, destinationArn: 'elsewhere', pattern: 'theirs' };
}

/** The log groups of an account, behind the service's quotas, in simulated time. */
export class Account {
  readonly clock = virtualClock();
  readonly groups = new Map<string, Group>();
  readonly calls: Record<string, number[]> = {};
  readonly changes: string[] = [];
  overQuota = 0;
  coverage: Coverage | undefined;
  interfere: (call: string, group: string) => void = () => {};

  add(name: string, group: Partial<Group> = {}) {
    this.groups.set(name, { createdAt: this.clock.now(), logClass: 'STANDARD', tags: {}, filters: [], ...group });
  }

  subscribed() {
    return [...this.groups]
      .filter(([, { filters }]) => filters.some(({ name }) => name === OURS))
      .map(([name]) => name);
  }

  subscriber(settings: object): Subscriber {
    return {
      logs: paced(this.#api(), this.clock),
      clock: this.clock,
      selection: filterSelection(logGroupsSchema.parse(settings)),
      filterName: OURS,
      forwarderArn: 'forwarder',
      requestCatchUp: async ({ name }) => void this.changes.push(`catch up ${name}`),
      onChange: async ({ name }, change) => void this.changes.push(`${change} ${name}`),
    };
  }

  async sweep(settings: object, seconds = 540) {
    await this.clock.sleep(60_000);
    const deadline = this.clock.now() + seconds * 1000;
    this.coverage = await sweep(this.subscriber(settings), { previous: this.coverage, deadline });
    return this.coverage;
  }

  #call(call: string, name?: string) {
    this.calls[call] ??= [];
    const times = this.calls[call];
    times.push(this.clock.now());
    if (this.clock.now() - (times.at(call === 'listGroups' ? -11 : -6) ?? 0) < 1000) {
      this.overQuota++;
      throw failure('ThrottlingException');
    }
    this.interfere(call, name ?? '');
    if (name !== undefined && !this.groups.has(name)) throw failure('ResourceNotFoundException');
    return this.groups.get(name ?? '') as Group;
  }

  #api(): LogsApi {
    return {
      listGroups: async ({ prefix = '', nextToken = '' }) => {
        this.#call('listGroups');
        const names = [...this.groups.keys()].filter((name) => name.startsWith(prefix) && name > nextToken).sort();
        const groups = names.slice(0, 50).map((name) => ({ name, ...(this.groups.get(name) as Group) }));
        return { groups, nextToken: names.length > 50 ? names[49] : undefined };
      },
      listFilters: async (name) => this.#call('listFilters', name).filters,
      listTags: async (name) => this.#call('listTags', name).tags,
      putFilter: async (name, filter) => {
        const group = this.#call('putFilter', name);
        const others = group.filters.filter((other) => other.name !== filter.name);
        if (others.length >= 2) throw failure('LimitExceededException');
        group.filters = [...others, filter];
      },
      deleteFilter: async (name, filterName) => {
        const group = this.#call('deleteFilter', name);
        group.filters = group.filters.filter((filter) => filter.name !== filterName);
      },
    };
  }
}
