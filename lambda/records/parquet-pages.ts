/** The Parquet library trusts page headers. One damaged byte there makes it loop for ever, or ask for gigabytes. */
import type { ColumnMetaData, PageHeader } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';

export interface Page {
  readonly header: PageHeader;
  /** Where its data starts in the chunk. */
  readonly offset: number;
}

/** The pages in the bytes of one chunk. Throws if any is unsound. */
export function soundPages(chunk: ColumnMetaData, view: DataView, mostBytes: number): Page[] {
  const reader = { view, offset: 0 };
  const pages: Page[] = [];
  // Some writers count a copy of the chunk's metadata, after its pages, in its length.
  let valuesLeft = Number(chunk.num_values);
  while (valuesLeft > 0 && reader.offset < view.byteLength) {
    const header = parquetHeader(reader);
    const values = (header.data_page_header_v2 ?? header.data_page_header)?.num_values ?? 0;
    if (!sizesIn(header).every((size) => isCount(size, mostBytes)) || !isCount(values, valuesLeft)) {
      throw new Error('a page header is damaged');
    }
    pages.push({ header, offset: reader.offset });
    valuesLeft -= values;
    reader.offset += header.compressed_page_size;
  }
  return pages;
}

function sizesIn(page: PageHeader): number[] {
  const { data_page_header: first, data_page_header_v2: second, dictionary_page_header: dictionary } = page;
  return [
    page.compressed_page_size,
    page.uncompressed_page_size,
    ...[first, second, dictionary].flatMap((header) => (header ? [header.num_values] : [])),
    ...(second ? [second.num_nulls, second.definition_levels_byte_length, second.repetition_levels_byte_length] : []),
  ];
}

function isCount(value: number, most: number): boolean {
  return Number.isInteger(value) && value >= 0 && value <= most;
}
