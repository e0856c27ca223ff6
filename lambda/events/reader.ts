import type { LogRecord } from '../records/record.ts';
import type { Source } from '../records/source.ts';
import type { Parsed } from './detect.ts';
import type { LogEvent } from './event.ts';
import { EventBuilder } from './event-builder.ts';
import { fits, MAX_EVENT_LINES } from './joining/bounds.ts';
import { isBlank, type Joiner, joinUntil, type Verdict } from './joining/joiner.ts';
import { SplitLines } from './joining/split-lines.ts';
import { mayContinue, TraceJoiner } from './joining/trace-joiner.ts';
import { type Line, unwrap } from './line.ts';
import { profileOf, type SourceProfile } from './profile.ts';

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
  private readonly profile: SourceProfile;
  private readonly builder: EventBuilder;
  private readonly joiner: Joiner;
  private header: string | undefined;
  private readonly pieces = new SplitLines((lines) => this.acceptAssembled(lines));
  /** The first line of the event that later lines may join, and what it says alone. */
  private first: Line | undefined;
  private parsed: Parsed | undefined;
  private joined: Line[] = [];
  private length = 0;
  /** So many of the last joined lines belong to the event only if the next does too. */
  private undecided = 0;

  constructor(options: EventReaderOptions, emit: (event: LogEvent) => void) {
    const { startsEvent } = options.settings;
    this.emit = emit;
    this.profile = profileOf(options);
    this.builder = new EventBuilder(options, this.profile);
    this.joiner =
      startsEvent !== undefined ? joinUntil(startsEvent) : (this.profile.format?.createJoiner?.() ?? new TraceJoiner());
    if (options.state !== undefined) this.readHeader(options.state);
  }

  read(records: readonly LogRecord[]): void {
    if (this.profile.probe) return;
    const lines = records.map((record) => unwrap(record, this.profile));
    for (const line of lines) if (!this.pieces.take(line)) this.accept(line);
  }

  /** Emits what is held back. */
  end(): void {
    this.pieces.flush();
    while (this.first !== undefined) this.release();
  }

  checkpoint(): Checkpoint {
    return { heldFrom: (this.first ?? this.pieces.earliest)?.record.position, state: this.header };
  }

  private acceptAssembled(lines: readonly Line[]): void {
    for (const line of lines) this.accept(line);
    // A reader that started among interleaved pieces would meet some without their start, so none may be held.
    if (lines.length > 1) while (this.first !== undefined) this.release();
  }

  private accept(line: Line): void {
    while (this.first !== undefined) {
      const verdict = this.judge(this.first, line);
      if (verdict === 'starts') {
        this.release();
        continue;
      }
      this.joined.push(line);
      this.length += line.text.length + 1;
      this.undecided = verdict === 'depends' ? this.undecided + 1 : 0;
      if (verdict === 'completes') this.release();
      return;
    }
    this.begin(line);
  }

  private judge(first: Line, line: Line): Verdict {
    if (this.joined.length + 1 >= MAX_EVENT_LINES) return 'starts';
    // An export task stamps only the first line of each CloudWatch event.
    if (first.stamp && !line.stamp && line.envelope === undefined && fits(line, this.length, line)) return 'joins';
    // Most lines start an event, so the joiner is asked before their room is measured.
    const verdict = this.joiner.judge(line.text);
    return verdict !== 'starts' && fits(first, this.length, line) ? verdict : 'starts';
  }

  private begin(line: Line): void {
    const { text } = line;
    if (isBlank(text) || this.builder.format?.skips?.(text) || this.readHeader(text)) return;
    const parsed = this.builder.parse(line, text);
    if (this.joiner.begin(text, parsed.event, parsed.format.freeText === true && line.root === undefined)) {
      this.first = line;
      this.parsed = parsed;
      this.length = text.length;
    } else this.emit(this.builder.finish(parsed, line, line.original));
  }

  private release(): void {
    const first = this.first as Line;
    let parsed = this.parsed as Parsed;
    let { original } = first;
    const leftOver = this.undecided > 0 ? this.joined.splice(-this.undecided) : undefined;
    if (this.joined.length > 0) {
      const lines = [first, ...this.joined.slice(0, this.joined.findLastIndex((line) => !isBlank(line.text)) + 1)];
      if (lines.length > 1) parsed = this.builder.parse(first, lines.map((line) => line.text).join('\n'));
      original = lines.map((line) => line.original).join('\n');
      this.joined = [];
    }
    this.first = this.parsed = undefined;
    this.undecided = 0;
    this.emit(this.builder.finish(parsed, first, original));
    if (leftOver !== undefined) for (const line of leftOver) this.accept(line);
  }

  private readHeader(text: string): boolean {
    const format = this.builder.format?.readHeader?.(text);
    // Without a header in the head, a reader that starts further on could not know of this one.
    if (format !== undefined && this.profile.headed) {
      this.builder.format = format;
      this.header = text;
    }
    return format !== undefined;
  }
}

/**
 * Whether an object with this head can be cut at any line and its parts read apart. If so, the function returned
 * tells a line that starts an event whatever came before it, so that a reader may begin there knowing only `head`.
 */
export function findCutTest(options: EventReaderOptions): ((line: string) => boolean) | undefined {
  const profile = profileOf(options);
  const { startsEvent } = options.settings;
  const lineOf = (text: string): Line =>
    unwrap({ text, position: 0, sourceTime: 0, eventId: undefined, truncated: false }, profile);
  // A later header may change the columns, a quote may be open, and any line in an envelope may be the rest of one.
  const wrapped = lineOf(options.head?.trimStart().split(/[\r\n]/, 1)[0] ?? '').envelope !== undefined;
  if (profile.headed || profile.format?.createJoiner !== undefined || wrapped) return undefined;
  return (text) => {
    const line = lineOf(text);
    if (line.envelope !== undefined || (profile.exported && !line.stamp)) return false;
    return startsEvent !== undefined ? startsEvent(line.text) : !mayContinue(line.text);
  };
}
