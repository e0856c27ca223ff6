/** What logferry remembers of an index, for good: a late event must learn that its index is gone. A stored format. */
export interface IndexRecord {
  readonly name: string;
  readonly stream: string;
  /** The project whose own index this is. */
  readonly project?: string | undefined;
  /** `planned` is sized by a forecast, `backfill` takes a month or year of old days, `late` follows a sealed index. */
  readonly kind: 'planned' | 'backfill' | 'late';
  /** The name in the plan, which a late index has in common with the one that it follows. */
  readonly family: string;
  readonly generation: number;
  /** The days of source time that were sent here. */
  readonly firstDay: number;
  readonly lastDay: number;
  readonly createdAt: number;
  /** Only an open index takes writes, and none is ever opened again. */
  readonly state: 'open' | 'sealed' | 'archived' | 'deleted';
  /** Set once the index has been moved, shrunk and merged. */
  readonly warm?: boolean | undefined;
  /** The shard count of a shrink or split that has begun. */
  readonly resizingTo?: number | undefined;
  /** Set before the snapshot begins. It is known to be whole once the state is `archived`. */
  readonly snapshot?: Snapshot | undefined;
  /** When the copy that was restored into this cluster is to be removed. */
  readonly restoredUntil?: number | undefined;
}

export interface Snapshot {
  readonly repository: string;
  readonly name: string;
  /** The index's name inside the snapshot. */
  readonly index: string;
  readonly shards: number;
  readonly documents: number;
  readonly bytes: number;
}
