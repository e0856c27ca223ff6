import { parquetMetadataAsync, parquetSchema } from 'hyparquet';
import type { StoredBytes } from '../bytes/chunks.ts';
import { UnreadableError } from '../bytes/unreadable.ts';
import type { Column } from './parquet-column.ts';
import { checkSize, openRowGroup, type Slice } from './parquet-row-group.ts';

const ROWS_PER_STEP = 500;

/** The rows from `firstRow` on as JSON objects, a few hundred at a time. */
export async function* parquetRows(bytes: StoredBytes, firstRow: number): AsyncIterable<string[]> {
  let readFailure: { error: unknown } | undefined;
  const slice: Slice = async (start, end = bytes.size) => {
    const data = new Uint8Array(Math.min(end, bytes.size) - start);
    try {
      let filled = 0;
      for await (const chunk of bytes.read(start, end)) filled += chunk.copy(data, filled);
      return data.buffer;
    } catch (error) {
      readFailure = { error };
      throw error;
    }
  };

  try {
    const metadata = await parquetMetadataAsync({ byteLength: bytes.size, slice });
    for (const group of metadata.row_groups) checkSize(group);
    const rowAsJson = rowWriter(parquetSchema(metadata).children.map(({ element }) => element.name));
    let toSkip = firstRow;
    for (const group of metadata.row_groups) {
      const rows = Number(group.num_rows);
      const skipped = Math.min(toSkip, rows);
      toSkip -= skipped;
      if (skipped === rows) continue;
      const columns = await openRowGroup(metadata, group, slice);
      for (const column of columns) for (let row = 0; row < skipped; row++) column.take();
      for (let row = skipped; row < rows; row += ROWS_PER_STEP) {
        yield Array.from({ length: Math.min(ROWS_PER_STEP, rows - row) }, () => rowAsJson(columns));
      }
    }
  } catch (error) {
    if (readFailure || error instanceof UnreadableError) throw readFailure?.error ?? error;
    // The JSON parser's own message quotes the value.
    const reason = error instanceof SyntaxError ? 'a JSON column holds something else' : (error as Error).message;
    throw new UnreadableError('corrupt', `the Parquet data is corrupt or cut off (${reason})`);
  }
}

/** One object serves all rows, since making it costs more than printing it. */
function rowWriter(names: readonly string[]): (columns: readonly Column[]) => string {
  const members: Record<string, unknown> = Object.fromEntries(names.map((name) => [name, undefined]));
  return (columns) => {
    for (let at = 0; at < names.length; at++) members[names[at] as string] = storable(columns[at]?.take());
    return JSON.stringify(members);
  };
}

function storable(value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (typeof value !== 'object' || value === null || value instanceof Date) return value;
  if (value instanceof Uint8Array) return Buffer.from(value).toString('base64');
  if (Symbol.iterator in value) return Array.from(value as Iterable<unknown>, storable);
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, storable(member)]));
}
