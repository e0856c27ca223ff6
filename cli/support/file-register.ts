import { createHash } from 'node:crypto';
import { collect } from '../../lambda/bytes/chunks.ts';
import { inflate } from '../../lambda/bytes/inflate.ts';
import type { Cluster } from '../../lambda/cluster/cluster.ts';
import type { Config } from '../../lambda/config/schema.ts';
import { StateStore } from '../../lambda/indices/state-store.ts';
import type { FileIdentity, FileOptions, Identify } from './file-job.ts';
import type { LocalFile } from './local-file.ts';

const LONGEST_HALF_LINE_BYTES = 64 * 1024;
const SEVERAL_VALUES = /\}[\s,]*\{/;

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
    const grown = latest && (await identityIfGrown(file, latest));
    const shipped: ShippedFile = {
      identity: `file ${id}`,
      sourceTime: file.modified,
      ...grown,
      size: file.size,
      sha256,
    };
    if (file.realPath) await latestByPath.update(place, () => shipped);
    return byContent.createOnce(id, shipped);
  };
}

/** A line that was half written then gets a new id, or it would stay cut. Undefined if no such line can be told. */
async function identityIfGrown(file: LocalFile, earlier: ShippedFile): Promise<FileIdentity | undefined> {
  const { size } = earlier;
  if (size === 0 || size >= file.size || (await digest(file, size)) !== earlier.sha256) return undefined;
  const tailStart = Math.max(0, size - LONGEST_HALF_LINE_BYTES);
  const tail = (await collect(file.read(tailStart, size + 1))).toString('latin1');
  if (/\n.$|[\r\n]$/s.test(tail)) return earlier;
  const lineStart = tail.lastIndexOf('\n') + 1;
  if (lineStart === 0 || SEVERAL_VALUES.test(tail.slice(lineStart)) || (await isCompressed(file))) return undefined;
  return { ...earlier, finishedLines: { ...earlier.finishedLines, [tailStart + lineStart]: size } };
}

async function isCompressed(file: LocalFile): Promise<boolean> {
  await using content = await inflate(file);
  return content.compressed;
}

async function digest(file: LocalFile, length: number): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of file.read(0, length)) hash.update(chunk);
  return hash.digest('hex');
}
