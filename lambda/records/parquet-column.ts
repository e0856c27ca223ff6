/** The library's own readers decode a whole row group at once, which takes many times its stored size. */
import { brotliDecompressSync, gunzipSync, zstdDecompressSync } from 'node:zlib';
import type { ColumnMetaData, Compressors, DecodedArray, SchemaTree } from 'hyparquet';
import { readPage } from 'hyparquet/src/column.js';
import { convert, DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { compressors } from 'hyparquet-compressors';
import type { Page } from './parquet-pages.ts';

export const CODECS: Compressors = {
  ...compressors,
  GZIP: (input, length) => gunzipSync(input, { maxOutputLength: length + 1 }),
  ZSTD: (input, length) => zstdDecompressSync(input, { maxOutputLength: length + 1 }),
  BROTLI: (input, length) => brotliDecompressSync(input, { maxOutputLength: length + 1 }),
};

/** Gives a column's values one by one, from parts that are asked for only when their turn comes. */
export class Column {
  private readonly parts: Iterator<DecodedArray>;
  private part: DecodedArray = [];
  private at = 0;

  constructor(parts: Iterable<DecodedArray>) {
    this.parts = parts[Symbol.iterator]();
  }

  take(): unknown {
    while (this.at === this.part.length) {
      const next = this.parts.next();
      if (next.done) throw new Error('a column has too few values');
      this.part = next.value;
      this.at = 0;
    }
    return this.part[this.at++];
  }
}

/** The values of each page, for a column that has one value a row. */
export function* decodePages(
  chunk: ColumnMetaData,
  schemaPath: [root: SchemaTree, column: SchemaTree],
  view: DataView,
  pages: readonly Page[],
): Iterable<DecodedArray> {
  const { type, codec, path_in_schema: pathInSchema } = chunk;
  const { element } = schemaPath[1];
  const decoder = { type, codec, pathInSchema, element, schemaPath, parsers: DEFAULT_PARSERS, compressors: CODECS };
  let dictionary: DecodedArray | undefined;
  for (const { header, offset } of pages) {
    const { data = [] } = readPage({ view, offset }, header, decoder, dictionary, 0);
    if (header.type === 'DICTIONARY_PAGE') dictionary = convert(data, decoder);
    else yield data;
  }
}
