import { routingKeys } from './routing-keys.ts';

/** What a stream is expected to take, in bytes. */
export interface Load {
  /** Spread evenly over the shards. */
  readonly spread: number;
  /** Each goes to one shard. */
  readonly projects: readonly { readonly name: string; readonly bytes: number }[];
}

export interface Packing {
  /** By project. Empty if there is only one shard. */
  readonly routing: ReadonlyMap<string, string>;
  readonly largestShard: number;
}

/** Adds the load to shards of these sizes: the biggest project first, each to the emptiest, unless it has a key. */
export function pack(
  shardBytes: readonly number[],
  load: Load,
  keptRouting: ReadonlyMap<string, string> = new Map(),
): Packing {
  const shards = shardBytes.map((bytes) => ({ bytes: bytes + load.spread / shardBytes.length, projects: 0 }));
  const keys = shards.length > 1 && load.projects.length > 0 ? routingKeys(shards.length) : [];
  const shardOfKey = new Map(keys.flatMap((ofShard, shard) => ofShard.map((key) => [key, shard] as const)));
  const routing = new Map<string, string>();
  const isKept = (name: string): number => Number(keptRouting.has(name));

  for (const { name, bytes } of load.projects.toSorted(
    (a, b) => isKept(b.name) - isKept(a.name) || b.bytes - a.bytes,
  )) {
    const kept = keptRouting.get(name);
    const number = shardOfKey.get(kept ?? '') ?? emptiest(shards);
    const shard = shards[number] as (typeof shards)[number];
    const choices = keys[number];
    if (choices) routing.set(name, kept ?? (choices[shard.projects % choices.length] as string));
    shard.bytes += bytes;
    shard.projects++;
  }
  return { routing, largestShard: Math.max(...shards.map(({ bytes }) => bytes)) };
}

function emptiest(shards: readonly { readonly bytes: number }[]): number {
  let best = 0;
  for (const [number, { bytes }] of shards.entries()) if (bytes < (shards[best]?.bytes ?? 0)) best = number;
  return best;
}
