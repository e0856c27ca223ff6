/** Rows of delimited text as RFC 4180 has them. A quote opens a cell only at its start. */
import type { Joiner } from './joining/joiner.ts';

const WORDS_FOLLOW = /^ [\p{L}\d]/u;

/** `start` is where the cell stands in the row's text, or -1 if it had to be pieced together. */
type CellVisitor = (cell: string, start: number) => void;

/** The cells of a row, or undefined if a quoted cell is still open at its end. */
export function splitRow(text: string, delimiter: string): string[] | undefined {
  const cells: string[] = [];
  return forEachCell(text, delimiter, (cell) => cells.push(cell)) ? cells : undefined;
}

/** Returns false if a quoted cell is still open at the row's end. */
export function forEachCell(text: string, delimiter: string, visit: CellVisitor): boolean {
  for (let at = 0; at <= text.length;) {
    let quoted: string | undefined;
    let closing = at;
    const opening = text[at] === ' ' ? at + 1 : at;
    if (text[opening] === '"') {
      closing = findClosingQuote(text, opening + 1);
      if (closing < 0) return false;
      // Words after the closing quote show that the quotes are part of the text.
      if (text[closing + 1] !== ' ' || !WORDS_FOLLOW.test(text.slice(closing + 1, closing + 3))) {
        quoted = text.slice(opening + 1, closing);
        at = closing + 1;
      }
    }
    const found = text.indexOf(delimiter, closing);
    const end = found < 0 ? text.length : found;
    if (quoted === undefined) visit(text.slice(at, end), at);
    else if (at === end && !quoted.includes('"')) visit(quoted, opening + 1);
    else visit(quoted.replaceAll('""', '"') + text.slice(at, end), -1);
    at = end + 1;
  }
  return true;
}

/** Joins the lines of a row whose quoted cells hold line ends. Given the `width`, a stray quote swallows no whole rows. */
export function rowJoiner(delimiter: string, width?: number): Joiner {
  let rowStart: string | undefined;
  return {
    begin(line) {
      if (!line.includes('"') || splitRow(line, delimiter)) return false;
      rowStart = width !== undefined && /^\d/.test(line) ? shapeOfStart(line, delimiter) : undefined;
      return true;
    },
    judge(line) {
      if (
        rowStart !== undefined &&
        rowStart === shapeOfStart(line, delimiter) &&
        splitRow(line, delimiter)?.length === width
      )
        return 'starts';
      return splitRow(`"${line}`, delimiter) ? 'completes' : 'joins';
    },
  };
}

/** Equal for first cells that are times or ids of one kind. */
function shapeOfStart(line: string, delimiter: string): string {
  return (line.split(delimiter, 1)[0] as string).replace(/\d+/g, '0');
}

function findClosingQuote(text: string, from: number): number {
  let at = text.indexOf('"', from);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at;
}

/** Up to `most` rows from the lines at `from` on, without blank ones. */
export function readRows(lines: readonly string[], from: number, delimiter: string, most: number): string[][] {
  const rows: string[][] = [];
  let open: string | undefined;
  for (let index = from; index < lines.length && rows.length < most; index++) {
    const line = lines[index] as string;
    const text = open === undefined ? line : `${open}\n${line}`;
    const cells = open === undefined || line.includes('"') ? splitRow(text, delimiter) : undefined;
    open = cells ? undefined : text;
    if (cells?.some((cell) => cell.trim() !== '')) rows.push(cells);
  }
  return rows;
}
