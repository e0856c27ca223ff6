import { isAscii } from 'node:buffer';

const SPARE_BYTES = 8;

/** The part of an object that is being cut into records: what was left over, then what has come since. */
export class Window {
  bytes: Buffer = Buffer.allocUnsafe(SPARE_BYTES);
  view: DataView = new DataView(this.bytes.buffer, this.bytes.byteOffset, SPARE_BYTES);
  length = 0;
  /** The offset of the first byte in the object. */
  position: number;
  /** One character for each byte, so that string searches give byte offsets. Set by `open`. */
  text = '';
  private ascii = true;
  private readonly found = new Map<string, number>();

  constructor(position: number) {
    this.position = position;
  }

  append(chunk: Buffer): void {
    const needed = this.length + chunk.length + SPARE_BYTES;
    if (needed > this.bytes.length) {
      const larger = Buffer.allocUnsafe(Math.ceil(needed * 1.25));
      this.bytes.copy(larger, 0, 0, this.length);
      this.bytes = larger;
      this.view = new DataView(larger.buffer, larger.byteOffset, larger.length);
    }
    this.length += chunk.copy(this.bytes, this.length);
  }

  open(): void {
    this.text = this.bytes.toString('latin1', 0, this.length);
    this.ascii = isAscii(this.bytes.subarray(0, this.length));
    this.found.clear();
  }

  /** Lets go of the first `length` bytes. */
  consume(length: number): void {
    this.bytes.copyWithin(0, length, this.length);
    this.length -= length;
    this.position += length;
    this.text = '';
  }

  decode(start: number, end: number): string {
    return this.ascii ? this.text.slice(start, end) : this.bytes.toString(undefined, start, end);
  }

  /** The next offset of `needle`, or the window's length. `from` never goes back, so nothing is searched twice. */
  find(needle: string, from: number): number {
    const known = this.found.get(needle);
    if (known !== undefined && known >= from) return known;
    const index = this.text.indexOf(needle, from);
    const next = index < 0 ? this.length : index;
    this.found.set(needle, next);
    return next;
  }

  /** The offset after what the sticky `pattern` matches at `at`, or undefined. */
  match(pattern: RegExp, at: number): number | undefined {
    pattern.lastIndex = at;
    return pattern.test(this.text) ? pattern.lastIndex : undefined;
  }
}
