import { type Cluster, type ClusterRequest, errorFromReply } from '../cluster/cluster.ts';

export interface Health {
  readonly status: string;
  readonly active_primary_shards: number;
  readonly active_shards: number;
  readonly initializing_shards: number;
}

/** The index's health once it is green, or after the time-out. */
export async function healthOf(cluster: Cluster, index: string, timeout: string): Promise<Health> {
  const request: ClusterRequest = {
    method: 'GET',
    path: `/_cluster/health/${index}`,
    query: { wait_for_status: 'green', timeout },
  };
  const reply = await cluster.send<Health>(request);
  if (reply.status !== 200 && reply.status !== 408) throw errorFromReply(request, reply);
  return reply.body;
}
