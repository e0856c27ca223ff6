import { promisify } from 'node:util';
import { constants, gzip } from 'node:zlib';
import { type Cluster, ClusterError, type ClusterRequest, errorFromReply } from '../cluster/cluster.ts';
import type { BulkConfig } from '../config/bulk.ts';
import type { ItemResult } from './verdict.ts';

interface BulkReply {
  readonly items?: readonly { readonly create?: ItemResult }[];
}

// Every item keeps its status, so that results pair with requests by position.
const QUERY = { filter_path: 'errors,items.*.status,items.*.error' };

/** Sends one bulk request and returns a result for each item. Throws a `ClusterError` if there is not one for each. */
export async function postBulk(
  cluster: Cluster,
  config: BulkConfig,
  { body, count, signal }: { body: Buffer; count: number; signal: AbortSignal },
): Promise<ItemResult[]> {
  const request: ClusterRequest = {
    method: 'POST',
    path: '/_bulk',
    query: QUERY,
    body: config.compress ? await promisify(gzip)(body, { level: constants.Z_BEST_SPEED }) : body,
    headers: config.compress ? { 'content-encoding': 'gzip' } : {},
    timeoutMs: config.timeout,
    signal,
  };
  const reply = await cluster.send<BulkReply | undefined>(request);
  if (reply.status !== 200) throw errorFromReply(request, reply);
  const items = reply.body?.items;
  const results = Array.isArray(items) ? items.map((item) => item?.create) : [];
  if (results.length !== count || !results.every((result) => typeof result?.status === 'number')) {
    throw new ClusterError(`POST /_bulk answered 200, but not with a result for each of ${count} documents`);
  }
  return results;
}
