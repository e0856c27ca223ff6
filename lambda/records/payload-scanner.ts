/**
 * Reads a payload that is laid out as CloudWatch writes it, in one pass that leaves each message as bytes to be parsed
 * where they are. `JSON.parse` would make strings only for them to be encoded again.
 */
import { YEAR_10000_MS } from '../json/calendar.ts';
import { Literal } from '../json/literal.ts';
import { skipString } from '../json/parse.ts';
import { UNESCAPED } from '../json/quote.ts';
import { findSpecialByte, firstMarked, markSpecialOrHighBytes } from '../json/scan.ts';
import { EncodedText, type Slab } from '../json/slab.ts';
import { isPayload, type OpenPayload, type PayloadEvents, sourceTimeOf } from './cloudwatch-payload.ts';
import { type LogRecord, wholeRecord } from './record.ts';

const EVENTS_OPENING = Buffer.from(',"logEvents":[');
const ENDING = Buffer.from('"}]}');
const BEFORE_ID = new Literal('{"id":"');
const BEFORE_TIMESTAMP = new Literal('","timestamp":');
const BEFORE_MESSAGE = new Literal(',"message":"');
const AFTER_EVENT = new Literal('"},');
const AFTER_LAST_EVENT = new Literal('"}]');
const NUMBERS_AN_EVENT = 5;
const TEXT_BYTES = 16 * 1024;
const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const QUOTE = 0x22;
const ZERO = 0x30;
const BACKSLASH = 0x5c;
const LAST_ASCII = 0x7f;
/** The start of `\":\"` and `\",\"`, which hold most of the escapes of a message that is JSON. */
const QUOTES_AROUND_A_BYTE = 0x5c00225c;

/** False if events have a member after their message, such as the `extractedFields` of a filter pattern. */
export function endsAsUsual(json: Buffer): boolean {
  const endingAt = endOf(json) - ENDING.length;
  return ENDING.every((byte, index) => json[endingAt + index] === byte);
}

/** Writes over the bytes. Undefined means that only `JSON.parse` can tell what they were. */
export function scanPayload(json: Buffer): OpenPayload | undefined {
  try {
    const eventsAt = json.indexOf(EVENTS_OPENING) + EVENTS_OPENING.length;
    const events = new EventScanner(json, eventsAt);
    // The list must be the payload's own, and its last member.
    if (!endsAsUsual(json) || !events.scan() || events.at !== endOf(json) - 1) return undefined;
    const header = JSON.parse(`${json.toString(undefined, 0, eventsAt)}]}`);
    if (!isPayload(header)) return undefined;
    const { messageType, owner, logGroup, logStream } = header;
    return { messageType, owner, logGroup, logStream, events };
  } catch {
    return undefined;
  }
}

function endOf(json: Buffer): number {
  return json[json.length - 1] === LINE_FEED ? json.length - 1 : json.length;
}

/** Reading past the end throws. Each message moves down over its member names, which leaves spare bytes after it. */
class EventScanner implements Slab, PayloadEvents {
  readonly bytes: Buffer;
  readonly view: DataView;
  at: number;
  /** For each event: where its id starts, where its message starts and ends, its timestamp, and its `highBits`. */
  private readonly found: number[] = [];
  /** Zero if the last message is surely ASCII. */
  private highBits = 0;
  /** Some of the bytes as text. Cutting a message from it is quicker than decoding one. */
  private text = '';
  private textStart = 0;

  constructor(json: Buffer, at: number) {
    this.bytes = json;
    this.view = new DataView(json.buffer, json.byteOffset, json.length);
    this.at = at;
  }

  get count(): number {
    return this.found.length / NUMBERS_AN_EVENT;
  }

  scan(): boolean {
    while (this.scanEvent()) if (!this.take(AFTER_EVENT)) return this.take(AFTER_LAST_EVENT);
    return false;
  }

  recordAt(index: number): LogRecord {
    const { bytes, found } = this;
    const at = index * NUMBERS_AN_EVENT;
    const start = (found[at + 1] as number) | 0;
    const end = (found[at + 2] as number) | 0;
    const id = new EncodedText(this, (found[at] as number) | 0, start);
    const time = sourceTimeOf(found[at + 3] as number);
    if (found[at + 4] !== 0) {
      return wholeRecord(bytes.toString(undefined, start, end), index, time, id);
    }
    if (start < this.textStart || end > this.textStart + this.text.length) {
      this.text = bytes.toString('latin1', start, Math.max(end, start + TEXT_BYTES));
      this.textStart = start;
    }
    const text = this.text.slice(start - this.textStart, end - this.textStart);
    return wholeRecord(text, index, time, id, new EncodedText(this, start, end, text));
  }

  private scanEvent(): boolean {
    if (!this.take(BEFORE_ID)) return false;
    const idStart = this.at;
    const start = findSpecialByte(this.view, idStart);
    this.at = start;
    const timestamp = start > idStart && this.take(BEFORE_TIMESTAMP) ? this.readWhole() : 0;
    if (timestamp === 0 || timestamp >= YEAR_10000_MS || !this.take(BEFORE_MESSAGE)) return false;

    const { bytes } = this;
    let end = this.unescapeTo(start);
    if (end < 0) return false;
    if (bytes[end - 1] === LINE_FEED) end--;
    if (bytes[end - 1] === CARRIAGE_RETURN) end--;
    bytes[end] = 0;
    const { found } = this;
    const at = found.length;
    found[at] = idStart;
    found[at + 1] = start;
    found[at + 2] = end;
    found[at + 3] = timestamp;
    found[at + 4] = this.highBits;
    return true;
  }

  /** Moves the string's bytes down to `start`, without their escapes. Returns where they end, or -1. */
  private unescapeTo(start: number): number {
    const { view } = this;
    let from = this.at;
    let to = start;
    this.highBits = 0;
    for (;;) {
      let marks = 0;
      for (;;) {
        const word = view.getInt32(from, true);
        view.setInt32(to, word, true);
        marks = markSpecialOrHighBytes(word);
        if (marks !== 0) break;
        from = (from + 4) | 0;
        to = (to + 4) | 0;
      }
      const plain = firstMarked(marks);
      from = (from + plain) | 0;
      to = (to + plain) | 0;
      const ahead = view.getInt32(from, true);
      if (
        (ahead & 0xff00ffff) === QUOTES_AROUND_A_BYTE &&
        isPunctuation((ahead >> 16) & 0xff) &&
        view.getUint8(from + 4) === QUOTE
      ) {
        view.setInt32(to, ((ahead >> 8) & 0xffff) | (QUOTE << 16), true);
        from = (from + 5) | 0;
        to = (to + 3) | 0;
        continue;
      }
      const special = ahead & 0xff;
      const meant = special === BACKSLASH ? (UNESCAPED[(ahead >> 8) & 0xff] as number) : 0;
      if (meant !== 0) {
        view.setUint8(to++, meant);
        from = (from + 2) | 0;
      } else if (special > LAST_ASCII) {
        this.highBits = 1;
        for (let byte = special; byte > LAST_ASCII; byte = view.getUint8(++from)) view.setUint8(to++, byte);
      } else {
        this.at = from;
        return special === QUOTE ? to : this.decodeRestTo(to);
      }
    }
  }

  /** Leaves `\u` escapes, which are rare, to the engine. */
  private decodeRestTo(to: number): number {
    const { bytes, at } = this;
    const end = skipString(new EncodedText(this, at, at), at - 1) - 1;
    if (end < 0) return -1;
    const rest: string = JSON.parse(`"${bytes.toString('utf8', at, end)}"`);
    this.at = end;
    this.highBits = 1;
    // Bytes that are not UTF-8 grow as they are replaced.
    return to + Buffer.byteLength(rest) < end ? to + bytes.write(rest, to) : -1;
  }

  /** Zero if there is none. */
  private readWhole(): number {
    const { view } = this;
    let { at } = this;
    if (view.getUint8(at) === ZERO) return 0;
    let whole = 0;
    for (let digit = view.getUint8(at) - ZERO; digit >>> 0 <= 9; digit = view.getUint8(++at) - ZERO) {
      whole = whole * 10 + digit;
    }
    this.at = at;
    return whole;
  }

  private take(text: Literal): boolean {
    const found = text.isAt(this.view, this.at);
    if (found) this.at += text.length;
    return found;
  }
}

function isPunctuation(byte: number): boolean {
  return byte === 0x3a || byte === 0x2c;
}
