import { type Layout, LIST_OPENERS } from './layout.ts';
import { BROKEN, UNFINISHED, ValueScanner } from './value-scanner.ts';
import { Window } from './window.ts';

export type OnRecord = (text: string, position: number, truncated: boolean) => void;

export interface FramerOptions {
  readonly layout: Layout;
  readonly maxRecordBytes: number;
  /** The offset of the first byte that will be pushed, and whether it lies between the elements of a list. */
  readonly position: number;
  readonly inList: boolean;
}

/** Records are cut only with this much in view, or the object's end, so that chunk sizes never change the result. */
const LOOKAHEAD_BYTES = 16 * 1024;
const NEEDS_MORE = -1;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const CLOSE_BRACKET = 0x5d;
const QUOTE = 0x22;
const COMMA = 0x2c;
const CARRIAGE_RETURN = 0x0d;

const BOM_OR_ZEROS = /\xef\xbb\xbf|\0+/y;
const INDENTED_VALUE = /[ \t]{1,1024}(?=[{[])/y;
const AFTER_VALUE = /[ \t]{0,1024},?[ \t]{0,1024}(?:\r?\n|\r|$|(?=[{[]))/y;
const AFTER_LIST = { array: /\][ \t]{0,1024}(?:\r?\n)?/y, records: /\]\s{0,1024}[},]?[ \t]{0,1024}(?:\r?\n)?/y };
const BETWEEN_ELEMENTS = /[\s,]+/y;
const BARE_ELEMENT = /(?:-?\d[\d.eE+-]{0,1024}|true|false|null)(?=[\s,\]])/y;

/**
 * Cuts an object into records: lines, and JSON values however they are laid out (on many lines, back to back, or as
 * the elements of a list). JSON that turns out to be broken is given as lines, so every byte ends up in some record.
 */
export class Framer {
  /** Whether `position` lies between the elements of a list, and since which offset that has been so. */
  inList: boolean;
  inListSince: number;
  private readonly layout: Layout;
  private readonly maxRecordBytes: number;
  private readonly emit: OnRecord;
  private readonly window: Window;
  private readonly scanner = new ValueScanner();
  /** Set while the rest of an oversized record goes by. */
  private skipping: { readonly position: number; until: 'line end' | 'value end' } | undefined;
  private cutAgainAtLength = 0;
  private ended = false;

  constructor(options: FramerOptions, emit: OnRecord) {
    this.layout = options.layout;
    this.maxRecordBytes = options.maxRecordBytes;
    this.inList = options.inList;
    this.inListSince = options.position;
    this.window = new Window(options.position);
    this.emit = emit;
  }

  /** Where a new framer must start to give the records that this one has not finished with. */
  get position(): number {
    return this.skipping?.position ?? this.window.position;
  }

  push(chunk: Buffer): void {
    this.window.append(chunk);
    if (this.window.length >= this.cutAgainAtLength) this.cut();
  }

  /** Gives the last records. If the data broke off, an unfinished last line is left out. */
  end(brokeOff = false): void {
    const { window } = this;
    const lastLineEnd = window.bytes.subarray(0, window.length).lastIndexOf(this.layout.lineEnd);
    if (brokeOff && !this.layout.json) window.length = lastLineEnd + 1;
    this.ended = true;
    this.cut(brokeOff ? lastLineEnd + 1 : window.length);
  }

  /** Text from `lastWholeLineEnd` on is given only if it is whole JSON. */
  private cut(lastWholeLineEnd = Number.POSITIVE_INFINITY): void {
    const { window } = this;
    const stopAt = this.ended ? window.length : window.length - LOOKAHEAD_BYTES;
    window.open();
    let at = 0;
    while (at < stopAt) {
      let next: number | undefined;
      if (this.skipping) next = this.skipRest(at, stopAt, this.skipping);
      else next = this.inList ? this.cutElement(at) : this.cutValue(at);
      next ??= at < lastWholeLineEnd ? this.cutLine(at) : NEEDS_MORE;
      if (next === NEEDS_MORE) break;
      at = next;
    }
    window.consume(Math.min(at, window.length));
    // Waiting for twice as much keeps the work on a long record linear.
    this.cutAgainAtLength = window.length * 2;
  }

  private cutLine(at: number): number {
    const { window } = this;
    const lineEnd = window.find(this.layout.lineEnd, at);
    const textEnd = lineEnd > at && window.bytes[lineEnd - 1] === CARRIAGE_RETURN ? lineEnd - 1 : lineEnd;
    if (textEnd - at > this.maxRecordBytes) return this.truncate(at, 'line end');
    if (lineEnd === window.length && !this.ended) return NEEDS_MORE;
    this.emit(window.take(at, textEnd), window.position + at, false);
    return lineEnd + 1;
  }

  /** Outside a list. Undefined means that what starts here is simply a line. */
  private cutValue(at: number): number | undefined {
    const { window, layout } = this;
    const first = window.bytes[at] as number;
    if (first === 0 || first === 0xef) return window.match(BOM_OR_ZEROS, at);
    if (layout.list) {
      const listStart = window.match(LIST_OPENERS[layout.list], at);
      if (listStart !== undefined) return this.setInList(true, listStart);
    }
    if (first <= 0x20 && layout.json) {
      const start = window.match(INDENTED_VALUE, at);
      return start === undefined ? undefined : this.cutValue(start);
    }
    if (first !== OPEN_BRACE || this.isPlainJsonLine(at)) return undefined;

    const end = this.scanValue(at);
    if (end === UNFINISHED) {
      if (window.length - at <= this.maxRecordBytes) return this.ended ? undefined : NEEDS_MORE;
      const onOneLine = window.text.lastIndexOf(layout.lineEnd, at + this.maxRecordBytes) < at;
      return onOneLine ? this.truncate(at, 'value end') : undefined;
    }
    if (end === BROKEN) return undefined;
    if (end > window.length - LOOKAHEAD_BYTES && !this.ended) return NEEDS_MORE;
    const next = window.match(AFTER_VALUE, end);
    if (next !== undefined) this.emit(window.decode(at, end), window.position + at, false);
    return next;
  }

  /** The usual case, which needs no scan: a short line that ends with a brace and has no two values side by side. */
  private isPlainJsonLine(at: number): boolean {
    const { window } = this;
    const lineEnd = window.find(this.layout.lineEnd, at);
    if (lineEnd - at >= LOOKAHEAD_BYTES) return false;
    const last = window.bytes[lineEnd - 1] === CARRIAGE_RETURN ? lineEnd - 2 : lineEnd - 1;
    return window.bytes[last] === CLOSE_BRACE && window.find('}{', at) > last && window.find('} {', at) > last;
  }

  private cutElement(at: number): number | undefined {
    const { window } = this;
    const first = window.bytes[at] as number;
    if (first === CLOSE_BRACKET)
      return this.setInList(false, window.match(AFTER_LIST[this.layout.list ?? 'array'], at) as number);

    let end: number;
    if (first === OPEN_BRACE || first === 0x5b || first === QUOTE) end = this.scanValue(at);
    else {
      const next = window.match(BETWEEN_ELEMENTS, at);
      if (next !== undefined) return next;
      end = window.match(BARE_ELEMENT, at) ?? BROKEN;
    }
    if (end === UNFINISHED && window.length - at > this.maxRecordBytes) return this.truncate(at, 'value end');
    if (end === UNFINISHED && !this.ended) return NEEDS_MORE;
    if (end < 0) return this.cutBrokenElement(at);
    const commaFollows = window.bytes[end] === COMMA && end < window.length;
    const text = commaFollows ? window.take(at, end) : window.decode(at, end);
    this.emit(first === QUOTE ? unquote(text) : text, window.position + at, false);
    return commaFollows ? end + 1 : end;
  }

  /** Gives a broken element as text, up to its line's end or what looks like the next element, and stays in the list. */
  private cutBrokenElement(at: number): number | undefined {
    const { window } = this;
    const nextElement = window.find('},{', at) + 1;
    if (nextElement >= window.find(this.layout.lineEnd, at) || nextElement - at > this.maxRecordBytes) return undefined;
    this.emit(window.decode(at, nextElement), window.position + at, false);
    return nextElement;
  }

  private scanValue(at: number): number {
    const { bytes, view, length } = this.window;
    this.scanner.reset();
    return this.scanner.scan(bytes, view, at, Math.min(length, at + this.maxRecordBytes));
  }

  private truncate(at: number, until: 'line end' | 'value end'): number {
    const end = at + this.maxRecordBytes;
    this.skipping = { position: this.window.position + at, until };
    this.emit(this.window.decode(at, end), this.skipping.position, true);
    return end;
  }

  private skipRest(at: number, stopAt: number, skipping: { until: 'line end' | 'value end' }): number {
    const { window, scanner } = this;
    const lineEnd = window.find(this.layout.lineEnd, at);
    if (skipping.until === 'value end') {
      const end = scanner.scan(window.bytes, window.view, at, this.inList ? stopAt : Math.min(stopAt, lineEnd));
      if (end >= 0) {
        this.skipping = undefined;
        return end;
      }
      if (end === UNFINISHED && (this.inList || lineEnd >= stopAt)) return stopAt;
      skipping.until = 'line end';
      return end === BROKEN ? scanner.brokenAt : lineEnd;
    }
    if (lineEnd === window.length) return lineEnd;
    this.skipping = undefined;
    return lineEnd + 1;
  }

  private setInList(inList: boolean, at: number): number {
    this.inList = inList;
    this.inListSince = this.window.position + at;
    return at;
  }
}

function unquote(jsonString: string): string {
  try {
    return JSON.parse(jsonString);
  } catch {
    return jsonString;
  }
}
