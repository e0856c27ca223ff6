import { LogEvent } from '../event.ts';
import type { ParseContext } from '../format.ts';
import { type Column, columnsOf, keep, plainName, snakeCase, type Targets, typed } from './table.ts';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_BRACKET = 0x5b;
const MAX_COLUMNS = 500;

export interface LayoutOptions {
  /** A space if absent. Only between spaces are quotes and a bracketed time understood. */
  readonly separator?: string;
  /** The fewest columns that a line may have. All of them if absent. */
  readonly least?: number;
  /** The table's columns to use, in this order. */
  readonly names?: readonly string[];
}

/** Reads lines whose columns have a fixed order. `-` and `-1` mean absent, and further columns are kept by number. */
export class Layout {
  private readonly path: string;
  private readonly columns: readonly Column[];
  private readonly separator: string;
  private readonly least: number;

  constructor(path: string, targets: Targets, { separator = ' ', least, names }: LayoutOptions = {}) {
    const { ordered, byName } = columnsOf(path, targets);
    this.path = path;
    this.columns =
      names?.map((name) => byName.get(plainName(name)) ?? { name: snakeCase(name), mapping: undefined }) ?? ordered;
    this.separator = separator;
    this.least = least ?? this.columns.length;
  }

  parse(text: string, context: ParseContext): LogEvent | undefined {
    const event = new LogEvent(context.record);
    const { separator } = this;
    const quoting = separator === ' ';
    let count = 0;
    for (let at = 0; at <= text.length; count++) {
      if (count === MAX_COLUMNS) return undefined;
      const first = text.charCodeAt(at);
      let start = at;
      let end: number;
      if (quoting && (first === QUOTE || (first === OPEN_BRACKET && text[at + 3] === '/'))) {
        start++;
        end = first === QUOTE ? findClosingQuote(text, start) : text.indexOf(']', start);
        if (end < 0) return undefined;
        at = end + 2;
      } else {
        end = text.indexOf(separator, start);
        if (end < 0) end = text.length;
        at = end + 1;
      }
      if (!isAbsent(text, start, end)) this.store(event, count, text.slice(start, end), context);
    }
    return count >= this.least ? event : undefined;
  }

  private store(event: LogEvent, index: number, value: string, context: ParseContext): void {
    const column = this.columns[index];
    if (column?.mapping?.store(event, value, context)) return;
    keep(event, this.path, column?.name ?? `column_${index + 1}`, typed(value));
  }
}

function isAbsent(text: string, start: number, end: number): boolean {
  const length = end - start;
  if (length > 2) return false;
  return (
    length === 0 || (length === 1 ? text[start] === '-' : text.startsWith('-1', start) || text.startsWith(' -', start))
  );
}

/** AWS leaves some quotes inside a value unescaped, so only one before a space or the end closes it. */
function findClosingQuote(text: string, from: number): number {
  let escapedOnly = -1;
  for (let at = text.indexOf('"', from); at >= 0; at = text.indexOf('"', at + 1)) {
    if (at + 1 < text.length && text.charCodeAt(at + 1) !== 0x20) continue;
    let backslashes = 0;
    while (text.charCodeAt(at - backslashes - 1) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at;
    escapedOnly = at;
  }
  return escapedOnly;
}
