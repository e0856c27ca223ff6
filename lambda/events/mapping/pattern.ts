import { LogEvent } from '../event.ts';
import type { ParseContext } from '../format.ts';
import { readPayload } from '../payload.ts';
import { type Column, columnsOf, keep, type Targets, typed } from './table.ts';

export type ReadRest = (text: string, context: ParseContext) => LogEvent;

/** A regular expression whose captures are a table's columns, in order. */
export class Pattern {
  private readonly path: string;
  private readonly expression: RegExp;
  private readonly columns: readonly Column[];

  constructor(expression: RegExp | string, targets: Targets, path = 'app') {
    this.path = path;
    this.expression = new RegExp(expression);
    this.columns = columnsOf(path, targets).ordered;
  }

  /** Reads the pattern as a prefix. What follows it is the message, or JSON whose own time and level come first. */
  parsePrefixed(text: string, context: ParseContext, readRest: ReadRest = readPayload): LogEvent | undefined {
    const match = this.expression.exec(text);
    if (!match) return undefined;
    const event = readRest(text.slice(match[0].length), context);
    this.store(event, match, context);
    return event;
  }

  /** Reads the pattern, and leaves the message to the caller. */
  parse(text: string, context: ParseContext): LogEvent | undefined {
    const event = new LogEvent(context.record);
    return this.readInto(event, text, context) ? event : undefined;
  }

  /** Sets the fields that the event does not have yet. */
  readInto(event: LogEvent, text: string, context: ParseContext): RegExpExecArray | null {
    const match = this.expression.exec(text);
    if (match) this.store(event, match, context);
    return match;
  }

  private store(event: LogEvent, match: RegExpExecArray, context: ParseContext): void {
    for (let index = 1; index < match.length; index++) {
      const value = match[index];
      if (!value || value === '-') continue;
      const { name, mapping } = this.columns[index - 1] as Column;
      if (!mapping || event.has(mapping.field)) continue;
      if (!mapping.store(event, value, context)) keep(event, this.path, name, typed(value));
    }
  }
}

/** The event from the first of the patterns that is a prefix of the text. */
export function parseByPrefix(
  patterns: readonly Pattern[],
  text: string,
  context: ParseContext,
  readRest?: ReadRest,
): LogEvent | undefined {
  for (const pattern of patterns) {
    const event = pattern.parsePrefixed(text, context, readRest);
    if (event) return event;
  }
  return undefined;
}
