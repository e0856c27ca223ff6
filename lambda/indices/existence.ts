import { type Cluster, type ClusterRequest, call, errorFromReply } from '../cluster/cluster.ts';

/** Creates the index. Returns false if someone else already has. */
export async function createIndex(cluster: Cluster, name: string, body: object): Promise<boolean> {
  const request: ClusterRequest = { method: 'PUT', path: `/${name}`, body, timeoutMs: 60_000 };
  const reply = await cluster.send(request);
  if (reply.status < 300) return true;
  const error = errorFromReply(request, reply);
  if (error.type === 'resource_already_exists_exception') return false;
  throw error;
}

/** Deletes the concrete index, if there is one. */
export async function deleteIndex(cluster: Cluster, name: string): Promise<void> {
  await call(cluster, { method: 'DELETE', path: `/${name}`, query: { ignore_unavailable: true }, timeoutMs: 60_000 });
}
