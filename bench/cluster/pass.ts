import { type Cluster, call } from '../../lambda/cluster/cluster.ts';
import type { CloudWatchPayload } from '../../lambda/records/cloudwatch-payload.ts';
import type { ScratchCluster } from '../../test/rig/scratch-cluster.ts';
import { until } from '../../test/rig/until.ts';
import type { Side } from './sides.ts';

export interface Pass {
  readonly documentsPerCpuSecond: number;
  readonly bytesPerDocument: number;
}

interface Stats {
  readonly _all: { readonly primaries: { readonly merges: { current: number } } };
}

/** Counts all that the nodes do until the documents are searchable, committed and no longer being merged. */
export async function measurePass(
  scratch: ScratchCluster,
  side: Side,
  payloads: readonly CloudWatchPayload[],
): Promise<Pass> {
  const { cluster, prefix } = scratch;
  const stats = async (): Promise<Stats['_all']['primaries']> =>
    (await call<Stats>(cluster, { method: 'GET', path: `/${prefix}-*/_stats/merge` }))._all.primaries;
  const settle = async (): Promise<void> => {
    for (const step of ['_refresh', '_flush'])
      await call(cluster, { method: 'POST', path: `/${prefix}-*/${step}`, timeoutMs: 300_000 });
    await until('merges to end', async () => (await stats()).merges.current === 0, {
      everyMs: 500,
      timeoutMs: 600_000,
    });
  };

  const before = await cpuMs(cluster);
  await side(cluster, prefix, payloads);
  await settle();
  // The second time releases the segments that the last merge replaced.
  await settle();
  const cpuSeconds = ((await cpuMs(cluster)) - before) / 1000;

  const sent = payloads.reduce((sum, { logEvents }) => sum + logEvents.length, 0);
  const stored = await scratch.count();
  if (stored !== sent) throw new Error(`${sent} events were sent and ${stored} stored`);
  return { documentsPerCpuSecond: sent / cpuSeconds, bytesPerDocument: (await diskBytes(cluster, prefix)) / sent };
}

/** The live segments, since the store's own figure is cached and may still count those that were merged away. */
async function diskBytes(cluster: Cluster, prefix: string): Promise<number> {
  const query = { format: 'json', bytes: 'b', h: 'prirep,size' };
  const segments = await call<{ prirep: string; size: string }[]>(cluster, {
    method: 'GET',
    path: `/_cat/segments/${prefix}-*`,
    query,
  });
  return segments.reduce((sum, { prirep, size }) => sum + (prirep === 'p' ? Number(size) : 0), 0);
}

/** A node reads its CPU time at most once a second, so this waits for a reading that was taken after the call. */
async function cpuMs(cluster: Cluster): Promise<number> {
  type Reply = { nodes: Record<string, { process: { timestamp: number; cpu: { total_in_millis: number } } }> };
  const read = async (): Promise<Reply['nodes']> =>
    (await call<Reply>(cluster, { method: 'GET', path: '/_nodes/stats/process' })).nodes;
  const first = await read();
  const fresh = await until(
    'a fresh reading of CPU time',
    async () => {
      const nodes = Object.entries(await read());
      return nodes.every(([id, { process }]) => process.timestamp !== first[id]?.process.timestamp) && nodes;
    },
    { everyMs: 550 },
  );
  return fresh.reduce((sum, [, { process }]) => sum + process.cpu.total_in_millis, 0);
}
