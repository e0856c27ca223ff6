import type { Scalar } from '../json/node.ts';
import { findSpecialByte } from '../json/scan.ts';

/** Bytes that are written many times, padded so that they can be copied a word at a time. */
export interface Fragment {
  readonly view: DataView;
  readonly length: number;
}

const SPARE_BYTES = 16;
/** Up to here a loop beats the cost of calling into Node. */
const LONGEST_LOOPED_STRING = 24;
const MS_PER_DAY = 86_400_000;
const QUOTE = 0x22;
const ZERO = 0x30;

export function fragment(text: string): Fragment {
  const length = Buffer.byteLength(text);
  const bytes = Buffer.alloc(length + 4);
  bytes.write(text);
  return { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), length };
}

const NULL = fragment('null');
const TRUE = fragment('true');
const FALSE = fragment('false');
const datePrefixes = new Map<number, Fragment>();

/** Writes JSON straight into a growing buffer, which spares building strings only to encode them. */
export class ByteWriter {
  bytes: Buffer;
  /** Setting it back takes back what was written since. */
  length = 0;
  private view: DataView;

  constructor(capacity: number) {
    this.bytes = Buffer.allocUnsafeSlow(capacity + SPARE_BYTES);
    this.view = new DataView(this.bytes.buffer, 0, this.bytes.length);
  }

  byte(value: number): void {
    this.reserve(1);
    this.bytes[this.length++] = value;
  }

  fragment({ view, length }: Fragment): void {
    this.copy(view, 0, length);
  }

  /** `source` needs three readable bytes after `end`. */
  copy(source: DataView, start: number, end: number): void {
    this.reserve(end - start);
    const { view } = this;
    const shift = this.length - start;
    for (let at = start; at < end; at += 4) view.setInt32(at + shift, source.getInt32(at, true), true);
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

  /** Undefined is written as null. */
  scalar(value: Scalar | undefined): void {
    if (typeof value === 'string') this.string(value);
    else if (typeof value === 'number') this.number(value);
    else this.fragment(value === undefined ? NULL : value ? TRUE : FALSE);
  }

  string(text: string): void {
    this.reserve(text.length * 3);
    const { bytes } = this;
    const start = this.length + 1;
    let end = start;
    let ascii = text.length <= LONGEST_LOOPED_STRING;
    for (let index = 0; ascii && index < text.length; index++) {
      const code = text.charCodeAt(index);
      bytes[end++] = code;
      ascii = code < 0x80;
    }
    if (!ascii) end = start + bytes.write(text, start);
    bytes[start - 1] = bytes[end] = QUOTE;
    if (findSpecialByte(this.view, start) === end) this.length = end + 1;
    else this.raw(JSON.stringify(text.toWellFormed()));
  }

  number(value: number): void {
    if (value >>> 0 !== value) {
      const text = String(value);
      this.reserve(text.length);
      for (let index = 0; index < text.length; index++) this.bytes[this.length++] = text.charCodeAt(index);
      return;
    }
    let count = 1;
    for (let rest = value; rest >= 10; rest = (rest / 10) >>> 0) count++;
    this.reserve(count);
    this.digits(value, count);
  }

  /** Epoch milliseconds as an ISO 8601 string. */
  date(time: number): void {
    const day = Math.floor(time / MS_PER_DAY);
    let prefix = datePrefixes.get(day);
    if (!prefix) {
      if (datePrefixes.size > 1000) datePrefixes.clear();
      prefix = fragment(`"${new Date(time).toISOString().slice(0, 11)}`);
      datePrefixes.set(day, prefix);
    }
    this.fragment(prefix);
    this.reserve('00:00:00.000Z"'.length);
    const ms = (time - day * MS_PER_DAY) | 0;
    this.digitsThen((ms / 3_600_000) | 0, 2, 0x3a);
    this.digitsThen(((ms / 60_000) | 0) % 60, 2, 0x3a);
    this.digitsThen(((ms / 1000) | 0) % 60, 2, 0x2e);
    this.digitsThen(ms % 1000, 3, 0x5a);
    this.bytes[this.length++] = QUOTE;
  }

  private digitsThen(value: number, count: number, separator: number): void {
    this.digits(value, count);
    this.bytes[this.length++] = separator;
  }

  private digits(value: number, count: number): void {
    const { bytes, length } = this;
    let rest = value;
    for (let at = length + count - 1; at >= length; at--) {
      const higher = (rest / 10) >>> 0;
      bytes[at] = ZERO + rest - higher * 10;
      rest = higher;
    }
    this.length = length + count;
  }

  private reserve(more: number): void {
    if (this.length + more + SPARE_BYTES > this.bytes.length) this.grow(more);
  }

  private grow(more: number): void {
    const larger = Buffer.allocUnsafeSlow(Math.max(this.bytes.length * 2, this.length + more + SPARE_BYTES));
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
    this.view = new DataView(larger.buffer, 0, larger.length);
  }
}
