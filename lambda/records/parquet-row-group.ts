import { type ColumnMetaData, type FileMetaData, parquetScan, parquetSchema, type RowGroup } from 'hyparquet';
import { isFlatColumn } from 'hyparquet/src/schema.js';
import { UnreadableError } from '../bytes/unreadable.ts';
import { CODECS, Column, decodePages } from './parquet-column.ts';
import { soundPages } from './parquet-pages.ts';

/** Parquet is stored by column, so a whole row group has to be fetched to give its first row. */
export const MAX_ROW_GROUP_BYTES = 256 * 2 ** 20;
export const MAX_ROW_GROUP_VALUES = 20_000_000;

export type Slice = (start: number, end?: number) => Promise<ArrayBuffer>;

export function checkSize(group: RowGroup): void {
  const chunks = chunksOf(group);
  const values = chunks.reduce((sum, chunk) => sum + Number(chunk.num_values), 0);
  const { start, end } = spanOf(chunks);
  if (Math.max(Number(group.total_byte_size), end - start) > MAX_ROW_GROUP_BYTES || values > MAX_ROW_GROUP_VALUES) {
    const limits = `${MAX_ROW_GROUP_BYTES / 2 ** 20} MiB or ${MAX_ROW_GROUP_VALUES / 1e6} million values`;
    throw new UnreadableError('too_large', `a Parquet row group holds more than ${limits}`);
  }
  if (!(group.num_rows >= 0 && group.num_rows <= values)) throw new Error('a count of rows is damaged');
}

/** A nested column is decoded at once, since only the library can put its rows together. Others go page by page. */
export async function openRowGroup(metadata: FileMetaData, group: RowGroup, slice: Slice): Promise<Column[]> {
  const chunks = chunksOf(group);
  const span = spanOf(chunks);
  const stored = await slice(span.start, span.end);
  const byName = new Map(
    chunks.map((chunk) => {
      const { start, end } = spanOf([chunk]);
      const view = new DataView(stored, start - span.start, end - start);
      return [chunk.path_in_schema[0], { chunk, view, pages: soundPages(chunk, view, MAX_ROW_GROUP_BYTES) }];
    }),
  );
  const scan = await parquetScan({
    file: {
      byteLength: span.end,
      slice: (start, end = span.end) => stored.slice(start - span.start, end - span.start),
    },
    metadata: { ...metadata, row_groups: [group], num_rows: group.num_rows },
    compressors: CODECS,
  });
  const root = parquetSchema(metadata);
  return Promise.all(
    root.children.map(async (column) => {
      const { name } = column.element;
      const flat = isFlatColumn([root, column]) && byName.get(name);
      if (flat) return new Column(decodePages(flat.chunk, [root, column], flat.view, flat.pages));
      return new Column([await scan.readColumn({ column: name, rowStart: 0, rowEnd: Number(group.num_rows) })]);
    }),
  );
}

function chunksOf({ columns }: RowGroup): ColumnMetaData[] {
  return columns.flatMap((column) => column.meta_data ?? []);
}

/** The part of the file that holds these chunks. */
function spanOf(chunks: readonly ColumnMetaData[]): { start: number; end: number } {
  let start = Number.POSITIVE_INFINITY;
  let end = 0;
  for (const chunk of chunks) {
    const offset = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
    start = Math.min(start, offset);
    end = Math.max(end, offset + Number(chunk.total_compressed_size));
  }
  return { start, end };
}
