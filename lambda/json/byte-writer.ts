import { DAY_MS } from './calendar.ts';
import { moveBytes, moveWords } from './moves.ts';
import { escaped } from './quote.ts';
import { findSpecialByte } from './scan.ts';
import { encodeText, type Slab } from './slab.ts';

/** UTF-8 that is written many times, as doubles. */
export type Fragment = readonly [length: number, ...pairsOfWords: number[]];

const PADDING = '\0'.repeat(16);
const SPARE_BYTES = 32;
/** Up to here a loop beats the cost of calling into Node. */
const LONGEST_LOOPED_STRING = 28;
const DAYS_REMEMBERED = 2048;
const POWERS_OF_TEN = Int32Array.from({ length: 10 }, (_, power) => 10 ** power);
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const ZERO = 0x30;

export function fragment(text: string): Fragment {
  const { view, offset, end } = encodeText(text + PADDING);
  const length = end - offset - PADDING.length;
  const words: [number, ...number[]] = [length, view.getFloat64(offset, true), view.getFloat64(offset + 8, true)];
  for (let at = offset + 16; at < offset + length; at += 16)
    words.push(view.getFloat64(at, true), view.getFloat64(at + 8, true));
  return words;
}

export const NOTHING: Fragment = fragment('');

/** `toISOString` takes longer than all the rest of a document. */
const dayTexts: ({ day: number; text: Fragment } | undefined)[] = new Array(DAYS_REMEMBERED).fill(undefined);

/** Writes JSON straight into a growing buffer, which spares building strings only to encode them. */
export class ByteWriter implements Slab {
  bytes: Buffer;
  view: DataView;
  /** Setting it back takes back what was written since. */
  length = 0;
  private limit: number;

  constructor(capacity: number) {
    this.bytes = Buffer.allocUnsafeSlow(capacity + SPARE_BYTES);
    this.view = new DataView(this.bytes.buffer, 0, this.bytes.length);
    this.limit = capacity | 0;
  }

  byte(value: number): void {
    this.reserve(1);
    this.view.setUint8(this.length++, value);
  }

  /** Four bytes, the lowest first. */
  word(value: number): void {
    this.reserve(4);
    this.view.setInt32(this.length, value, true);
    this.length += 4;
  }

  fragment(words: Fragment): void {
    const length = words[0] | 0;
    this.reserve(length);
    const at = this.length;
    this.length = at + length;
    moveWords(this.view, at, at + length, words, 1);
  }

  /** Copies valid UTF-8, which has eight readable bytes after it. */
  copy(source: DataView, start: number, end: number): void {
    this.reserve(end - start);
    const at = this.length;
    this.length = at + end - start;
    moveBytes(this.view, at, source, start, end);
  }

  buffer(source: Buffer): void {
    this.reserve(source.length);
    this.length += source.copy(this.bytes, this.length);
  }

  /** Text that is JSON already. */
  raw(text: string): void {
    this.reserve(text.length * 3);
    this.length += this.bytes.write(text, this.length);
  }

  /** The inside of a JSON string. */
  text(text: string): void {
    const count = text.length;
    this.reserve(count * 3);
    const { view, length: start } = this;
    if (count <= LONGEST_LOOPED_STRING) {
      let index = 0;
      for (; index < count; index++) {
        const code = text.charCodeAt(index);
        if (code < 0x20 || code > 0x7f || code === QUOTE || code === BACKSLASH) break;
        view.setUint8(start + index, code);
      }
      if (index === count) {
        this.length = start + count;
        return;
      }
    }
    const end = start + this.bytes.write(text, start);
    view.setUint8(end, QUOTE);
    if (findSpecialByte(view, start) === end) this.length = end;
    else this.raw(escaped(text));
  }

  number(value: number): void {
    let rest = value | 0;
    if (rest !== value || rest < 0) {
      this.text(String(value));
      return;
    }
    let count = 1;
    while (count < 10 && rest >= (POWERS_OF_TEN[count] as number)) count++;
    this.reserve(count);
    const { view, length } = this;
    for (let at = length + count - 1; at >= length; at--) {
      const higher = (rest / 10) | 0;
      view.setUint8(at, ZERO + rest - higher * 10);
      rest = higher;
    }
    this.length = length + count;
  }

  /** Epoch milliseconds as `toISOString` writes them, without quotes. */
  date(time: number): void {
    const day = Math.floor(time / DAY_MS);
    const known = dayTexts[day & (DAYS_REMEMBERED - 1)];
    this.fragment(known !== undefined && known.day === day ? known.text : rememberDay(day | 0));
    this.reserve('00:00:00.000Z'.length);
    const { view, length } = this;
    const ms = (time - day * DAY_MS) | 0;
    const seconds = (ms / 1000) | 0;
    const minutes = (seconds / 60) | 0;
    const fraction = ms - seconds * 1000;
    view.setInt32(length, twoDigits((minutes / 60) | 0) | (0x3a << 16), true);
    view.setInt32(length + 3, twoDigits(minutes % 60) | (0x3a << 16), true);
    view.setInt32(length + 6, twoDigits(seconds % 60) | (0x2e << 16), true);
    view.setInt32(length + 9, twoDigits((fraction / 10) | 0) | ((ZERO + (fraction % 10)) << 16) | (0x5a << 24), true);
    this.length = length + '00:00:00.000Z'.length;
  }

  /** Makes room for so many more bytes, which may replace `view`. Returns how far it can be filled. */
  reserve(more: number): number {
    if (this.length + more > this.limit) this.grow(more);
    return this.limit;
  }

  private grow(more: number): void {
    this.limit = Math.max(this.limit * 2, this.length + more) | 0;
    const larger = Buffer.allocUnsafeSlow(this.limit + SPARE_BYTES);
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
    this.view = new DataView(larger.buffer, 0, larger.length);
  }
}

function twoDigits(value: number): number {
  const tens = (value / 10) | 0;
  return (ZERO + tens) | ((ZERO + value - tens * 10) << 8);
}

function rememberDay(day: number): Fragment {
  const text = fragment(new Date(day * DAY_MS).toISOString().slice(0, 'YYYY-MM-DDT'.length));
  dayTexts[day & (DAYS_REMEMBERED - 1)] = { day, text };
  return text;
}
