import { POLLED_GROUPS_KEY, polledGroupsSchema } from '../backfill/poll-groups.ts';
import type { Store } from '../backfill/ports.ts';
import { type Coverage, uncoveredGroups } from './coverage.ts';

/** The poller's record stays behind when polling is turned off. The longest interval between polls is a day. */
const POLLED_LATELY_MS = 25 * 3_600_000;

/** A log group that is wanted and has no subscription. */
export interface Gap {
  readonly name: string;
  readonly reason: string;
  /** Set if polling ships it instead. */
  readonly polledUpTo?: number;
}

export async function findGaps(coverage: Coverage, store: Pick<Store, 'read'>, now: number): Promise<Gap[]> {
  const uncovered = uncoveredGroups(coverage);
  if (uncovered.length === 0) return [];
  const { groups = [] } = polledGroupsSchema.safeParse(await store.read(POLLED_GROUPS_KEY)).data ?? {};
  const polled = new Map(groups.map((group) => [group.name, group]));
  return uncovered.map(({ name, reason = '' }) => {
    const { upTo = 0, skipped } = polled.get(name) ?? {};
    return !skipped && now - upTo < POLLED_LATELY_MS ? { name, reason, polledUpTo: upTo } : { name, reason };
  });
}
