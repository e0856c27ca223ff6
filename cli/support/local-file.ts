import { createReadStream, createWriteStream, mkdtempSync, rmSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { StoredBytes } from '../../lambda/bytes/chunks.ts';

export const STDIN = '-';

const READ_BYTES = 256 * 1024;

export interface LocalFile extends StoredBytes {
  /** With links resolved. Undefined for a pipe. */
  readonly realPath: string | undefined;
  readonly modified: number;
}

/** A file as it is now: what is appended to it later is not read. */
export async function openLocalFile(path: string): Promise<LocalFile> {
  const stats = path === STDIN ? undefined : await stat(path).catch(explain);
  if (stats?.isDirectory()) throw new Error('it is a folder; name the files in it');
  const realPath = stats?.isFile() ? await realpath(path) : undefined;
  const readable = realPath ?? (await spool(path));
  const { size, mtimeMs } = await stat(readable);
  return {
    realPath,
    size,
    modified: Math.max(0, Math.floor(mtimeMs)),
    async *read(start, end) {
      const last = Math.min(end, size) - 1;
      if (start <= last) yield* createReadStream(readable, { start, end: last, highWaterMark: READ_BYTES });
    },
  };
}

function explain(error: NodeJS.ErrnoException): never {
  throw error.code === 'ENOENT' ? new Error('there is no such file') : error;
}

/** A pipe can be read only once, and ids, Parquet and damaged gzip each need a second look. */
async function spool(path: string): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'logferry-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  // Without this, an interrupt would skip the clean-up.
  process.once('SIGINT', () => process.exit(130));
  const copy = join(folder, 'input');
  await pipeline(path === STDIN ? process.stdin : createReadStream(path), createWriteStream(copy));
  return copy;
}
