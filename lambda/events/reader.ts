import type { LogRecord } from '../records/record.ts';
import type { Source } from '../records/source.ts';
import { DATASET, MESSAGE } from './core-fields.ts';
import { LogEvent } from './event.ts';
import './formats/registry.ts';

/** What rules can say about how a source is parsed. */
export interface ParseSettings {
  /** Use this format instead of detecting one. */
  readonly format?: string | undefined;
  /** Tells the first line of an event. Every other line joins the event before it. */
  readonly startsEvent?: ((line: string) => boolean) | undefined;
  /** The IANA zone of times that name none. UTC if absent. */
  readonly timeZone?: string | undefined;
  /** Also store a parsed line as it was, in `event.original`. */
  readonly keepOriginal?: boolean | undefined;
}

export interface EventReaderOptions {
  readonly source: Source;
  readonly settings: ParseSettings;
  /** The first 16 KiB of the object's text, also when reading starts later. Absent for CloudWatch events. */
  readonly head?: string | undefined;
  /** The `checkpoint().state` of the reader that stopped where this one starts. */
  readonly state?: string | undefined;
}

/** Where a new reader must start, and what it must know, to give the events that this one has not given yet. */
export interface Checkpoint {
  /** The position of the earliest record still held back, if any. */
  readonly heldFrom: number | undefined;
  /** Such as the header line in force at that point. At most a few kilobytes. */
  readonly state: string | undefined;
}

/** Turns the records of one source, in order, into events. Blank lines and headers give none. */
export class EventReader {
  private readonly emit: (event: LogEvent) => void;

  constructor(_options: EventReaderOptions, emit: (event: LogEvent) => void) {
    this.emit = emit;
  }

  push(record: LogRecord): void {
    if (record.text.trim() === '') return;
    const event = new LogEvent(record);
    event.put(MESSAGE, record.text);
    event.put(DATASET, 'text');
    this.emit(event);
  }

  /** Emits what is held back. */
  end(): void {}

  checkpoint(): Checkpoint {
    return { heldFrom: undefined, state: undefined };
  }
}

/**
 * Whether an object with this head can be cut at any line and its parts read apart. If so, the function returned
 * tells a line that starts an event whatever came before it, so that a reader may begin there knowing only `head`.
 */
export function findCutTest(_options: EventReaderOptions): ((line: string) => boolean) | undefined {
  return () => true;
}
