import { type Cluster, ClusterError, call, type EngineError } from '../cluster/cluster.ts';
import { restoredName, writeAlias } from './names.ts';

interface Lookup {
  readonly _index: string;
  readonly _id: string;
  readonly found?: boolean;
  readonly error?: EngineError;
}

const IDS_PER_REQUEST = 5000;

/** Which of the ids are in these sealed indices, or in copies of them that were restored. */
export async function findStored(
  cluster: Cluster,
  sealed: readonly string[],
  routing: string | undefined,
  ids: readonly string[],
): Promise<Set<string>> {
  const stored = new Set<string>();
  for (const name of sealed) {
    for (let start = 0; start < ids.length; start += IDS_PER_REQUEST) {
      const some = ids.slice(start, start + IDS_PER_REQUEST);
      const found =
        (await findIn(cluster, writeAlias(name), routing, some)) ??
        (await findIn(cluster, restoredName(name), routing, some));
      if (!found) break;
      for (const id of found) stored.add(id);
    }
  }
  return stored;
}

/** Undefined if the index is gone or closed. Any other failure is thrown: taken for "not stored", it would duplicate. */
async function findIn(
  cluster: Cluster,
  index: string,
  routing: string | undefined,
  ids: readonly string[],
): Promise<string[] | undefined> {
  const { docs } = await call<{ docs: Lookup[] }>(cluster, {
    method: 'POST',
    path: `/${index}/_mget`,
    query: { _source: false, ...(routing !== undefined && { routing }) },
    body: { ids },
  });
  const failed = docs.find((doc) => doc.error);
  if (!failed) return docs.filter((doc) => doc.found).map((doc) => doc._id);
  const type = failed.error?.type;
  // Under another name, it is the alias's former index that has gone: a shrink has just replaced it.
  if (type === 'index_closed_exception' || (type === 'index_not_found_exception' && failed._index === index)) {
    return undefined;
  }
  throw new ClusterError(`${index} could not say whether it holds a late event: ${type}`, { type });
}
