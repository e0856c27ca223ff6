import { createHash } from 'node:crypto';
import { collect } from '../../lambda/bytes/chunks.ts';
import type { Cluster } from '../../lambda/cluster/cluster.ts';
import type { Config } from '../../lambda/config/schema.ts';
import { StateStore } from '../../lambda/indices/state-store.ts';
import type { FileIdentity, FileOptions, Identify } from './file-job.ts';
import type { LocalFile } from './local-file.ts';

interface ShippedFile extends FileIdentity {
  readonly size: number;
  readonly sha256: string;
}

/**
 * A file's time changes when it is touched or copied back, so the cluster remembers the identity that each content was
 * first shipped under. A log that has only grown keeps its identity, and shipping it again adds just the new lines.
 */
export function registerFiles(cluster: Cluster, config: Config, { logGroup, key }: FileOptions): Identify {
  const byContent = new StateStore<ShippedFile>(cluster, config, 'file');
  const latestByPath = new StateStore<ShippedFile>(cluster, config, 'file-latest');

  return async (file) => {
    const place = createHash('sha256')
      .update(JSON.stringify([file.realPath, logGroup, key]))
      .digest('hex');
    const sha256 = await digest(file, file.size);
    const id = `${place}-${sha256}`;
    const known = await byContent.get(id);
    if (known) return known.value;

    const latest = file.realPath ? (await latestByPath.get(place))?.value : undefined;
    const earlier = latest && (await hasOnlyGrown(file, latest)) ? latest : undefined;
    const { identity = `file ${id}`, sourceTime = file.modified } = earlier ?? {};
    const shipped: ShippedFile = { identity, sourceTime, size: file.size, sha256 };
    if (file.realPath) await latestByPath.update(place, () => shipped);
    return byContent.createOnce(id, shipped);
  };
}

/** The earlier content must have ended with a whole line, or its last event would stay cut. */
async function hasOnlyGrown(file: LocalFile, earlier: ShippedFile): Promise<boolean> {
  if (earlier.size === 0 || earlier.size > file.size) return false;
  const lastByte = await collect(file.read(earlier.size - 1, earlier.size));
  return lastByte.toString() === '\n' && (await digest(file, earlier.size)) === earlier.sha256;
}

async function digest(file: LocalFile, length: number): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of file.read(0, length)) hash.update(chunk);
  return hash.digest('hex');
}
