import { type Cluster, type ClusterRequest, call, errorFromReply } from '../cluster/cluster.ts';
import type { Snapshot } from '../indices/index-record.ts';

export type SnapshotState = 'missing' | 'running' | 'broken' | 'whole';

export function snapshotPath({ repository, name }: Snapshot): string {
  return `/_snapshot/${encodeURIComponent(repository)}/${name}`;
}

export async function startSnapshot(cluster: Cluster, snapshot: Snapshot): Promise<void> {
  const body = { indices: snapshot.index, include_global_state: false };
  await call(cluster, { method: 'PUT', path: snapshotPath(snapshot), body });
}

/** `whole` means that it succeeded and that the record of each of the index's shards can be read from the repository. */
export async function snapshotState(cluster: Cluster, snapshot: Snapshot): Promise<SnapshotState> {
  const path = snapshotPath(snapshot);
  const state = (await unlessMissing<{ snapshots: { state: string }[] }>(cluster, { method: 'GET', path }))
    ?.snapshots[0]?.state;
  if (state === undefined) return 'missing';
  if (state !== 'SUCCESS') return state === 'IN_PROGRESS' ? 'running' : 'broken';
  type Status = { snapshots: { indices: Record<string, { shards_stats: { done: number } }> }[] };
  const status = await unlessMissing<Status>(cluster, { method: 'GET', path: `${path}/_status`, timeoutMs: 120_000 });
  return status?.snapshots[0]?.indices[snapshot.index]?.shards_stats.done === snapshot.shards ? 'whole' : 'broken';
}

export async function deleteSnapshot(cluster: Cluster, snapshot: Snapshot): Promise<void> {
  await unlessMissing(cluster, { method: 'DELETE', path: snapshotPath(snapshot), timeoutMs: 120_000 });
}

/** A missing repository is an error. A missing snapshot is an answer. */
async function unlessMissing<Body>(cluster: Cluster, request: ClusterRequest): Promise<Body | undefined> {
  const reply = await cluster.send<Body>(request);
  if (reply.status < 300) return reply.body;
  const error = errorFromReply(request, reply);
  if (error.type === 'snapshot_missing_exception') return undefined;
  throw error;
}
