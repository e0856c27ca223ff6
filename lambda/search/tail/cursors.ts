import type { Primary } from './primaries.ts';
import { ShardCursor } from './shard-cursor.ts';

interface FollowedIndex {
  /** By shard number. */
  readonly cursors: Map<number, ShardCursor>;
  /** The index that this one was shrunk or split from. */
  readonly source: FollowedIndex | undefined;
  shardCount: number;
}

/** The inverse of `resizedName` and `restoredName`. */
const COPY_NAME = /^(?<prefix>[^-]+)_(?:resized(?<resized>-.+)-(?<shards>\d+)|restored(?<restored>-.+))$/;
const BEFORE_FIRST = -1;

/** A cursor for each shard, carried over when an index is replaced by a copy of itself. */
export class Cursors {
  private readonly byUuid = new Map<string, FollowedIndex>();
  /** The latest index to stand for each original name. */
  private readonly byOrigin = new Map<string, FollowedIndex>();
  private readonly warn: (message: string) => void;

  /** What the shards hold already counts as read. */
  constructor(primaries: readonly Primary[], warn: (message: string) => void) {
    this.warn = warn;
    for (const primary of primaries) this.indexOf(primary).cursors.set(primary.shard, new ShardCursor(primary.latest));
  }

  of(primary: Primary): ShardCursor {
    const index = this.indexOf(primary);
    const cursor = index.cursors.get(primary.shard) ?? new ShardCursor(this.startOf(index, primary));
    index.cursors.set(primary.shard, cursor);
    return cursor;
  }

  private indexOf({ index: name, uuid, shard }: Primary): FollowedIndex {
    let index = this.byUuid.get(uuid);
    if (!index) {
      const { prefix, resized, restored, shards = 0 } = COPY_NAME.exec(name)?.groups ?? {};
      const origin = prefix ? `${prefix}${resized ?? restored}` : name;
      const source = resized ? this.byOrigin.get(origin) : undefined;
      index = { cursors: new Map(), source, shardCount: Number(shards) };
      this.byUuid.set(uuid, index);
      this.byOrigin.set(origin, index);
    }
    index.shardCount = Math.max(index.shardCount, shard + 1);
    return index;
  }

  private startOf({ source, shardCount }: FollowedIndex, { index, shard, latest, documents }: Primary): number {
    if (!COPY_NAME.test(index)) return BEFORE_FIRST;
    if (!source) return latest;
    // Documents keep their numbers, and a split's further writes count on from those of the shard that was split.
    const parent = Math.floor((shard * source.shardCount) / shardCount);
    if (shardCount >= source.shardCount) return source.cursors.get(parent)?.read ?? BEFORE_FIRST;
    // A shrink mixes the numbers of several shards, but only an index that takes no more writes is shrunk.
    const merged = [...source.cursors].filter(
      ([part]) => Math.floor((part * shardCount) / source.shardCount) === shard,
    );
    if (documents > merged.reduce((sum, [, { read }]) => sum + read + 1, 0)) {
      this.warn(`${index} was shrunk before its last events were read: use search to see them`);
    }
    return latest;
  }
}
