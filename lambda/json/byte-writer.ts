import { DAY_MS } from './calendar.ts';
import { escaped } from './quote.ts';
import { findSpecialByte } from './scan.ts';
import { encodeText, type Slab } from './slab.ts';

/**
 * UTF-8 that is written many times. Moving it as doubles is the quickest copy that JavaScript has for short runs, and
 * no eight bytes of valid UTF-8 spell NaN, whose bits might not survive.
 */
export type Fragment = readonly [length: number, ...pairsOfWords: number[]];

const PADDING = '\0'.repeat(16);
const SPARE_BYTES = 32;
/** Up to here a loop beats the cost of calling into Node. */
const LONGEST_LOOPED_STRING = 28;
const DAYS_REMEMBERED = 2048;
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
    this.words(words, 1, words[0] | 0);
  }

  /** Writes a fragment of that length whose words start at `from`. Returns where they end. */
  words(words: readonly number[], from: number, length: number): number {
    this.reserve(length);
    const { view } = this;
    let at = this.length;
    const end = at + length;
    this.length = end;
    let index = from;
    do {
      view.setFloat64(at, words[index] as number, true);
      view.setFloat64(at + 8, words[index + 1] as number, true);
      index += 2;
      at += 16;
    } while (at < end);
    return index;
  }

  /** Copies valid UTF-8, which has eight readable bytes after it. */
  copy(source: DataView, start: number, end: number): void {
    this.reserve(end - start);
    const { view } = this;
    const shift = this.length - start;
    const last = end - 8;
    if (last < start) {
      view.setInt32(start + shift, source.getInt32(start, true), true);
      view.setInt32(start + shift + 4, source.getInt32(start + 4, true), true);
    } else {
      let at = start;
      for (; at + 8 < last; at += 16) {
        view.setFloat64(at + shift, source.getFloat64(at, true), true);
        view.setFloat64(at + shift + 8, source.getFloat64(at + 8, true), true);
      }
      at = Math.min(at, last);
      view.setFloat64(at + shift, source.getFloat64(at, true), true);
      view.setFloat64(last + shift, source.getFloat64(last, true), true);
    }
    this.length = end + shift;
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
    if (!(value >= 0 && value <= 0x7fffffff && Number.isInteger(value))) {
      this.text(String(value));
      return;
    }
    let count = 1;
    for (let next = 10; next <= value; next *= 10) count++;
    this.reserve(count);
    const { view, length } = this;
    let rest = value | 0;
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

  private reserve(more: number): void {
    if (this.length + more > this.limit) this.grow(more);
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
