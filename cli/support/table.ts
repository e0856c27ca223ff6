import { formatCount, printable } from './terminal.ts';

/** A number, or text that lines up like one. */
export type Cell = string | number | { readonly amount: string };

const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];

/** Lines of aligned columns, with amounts to the right. Text from logs is made safe to print. */
export function formatTable(headings: readonly string[], rows: readonly (readonly Cell[])[]): string {
  const texts = [headings, ...rows].map((row) => row.map(textOf));
  const widths = headings.map((_, column) => texts.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  const pad = (text: string, column: number): string =>
    text[typeof rows[0]?.[column] === 'string' ? 'padEnd' : 'padStart'](widths[column] ?? 0);
  return texts.map((row) => `${row.map(pad).join('  ').trimEnd()}\n`).join('');
}

export function formatBytes(bytes: number): string {
  const power = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  const amount = bytes / 1024 ** power;
  return `${amount.toFixed(power === 0 || amount >= 100 ? 0 : 1)} ${BYTE_UNITS[power]}`;
}

function textOf(cell: Cell): string {
  if (typeof cell === 'number') return formatCount(cell);
  return typeof cell === 'string' ? printable(cell).replace(/[\t\n]/g, ' ') : cell.amount;
}
