import { findSpecialByte } from '../json/scan.ts';

export const UNFINISHED = -1;
export const BROKEN = -2;

const MAX_DEPTH = 200;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;

const FOREIGN = 0;
const SPACE = 1;
const SCALAR = 2;
const SEPARATOR = 3;
const OPENER = 4;
const CLOSER = 5;
const STRING = 6;

const BYTE_CLASSES = new Uint8Array(256).fill(FOREIGN);
for (const [characters, byteClass] of [
  [' \t\r\n', SPACE],
  // Python writes `NaN` and `Infinity`.
  ['0123456789+-.eEtrufalsnNIiy', SCALAR],
  [',:', SEPARATOR],
  ['{[', OPENER],
  ['}]', CLOSER],
  ['"', STRING],
] as const) {
  for (const byte of Buffer.from(characters)) BYTE_CLASSES[byte] = byteClass;
}

/** Finds where a JSON object, array or string ends, across any number of buffers. It checks only the outline. */
export class ValueScanner {
  /** Where the last scan gave up, if it returned `BROKEN`. */
  brokenAt = 0;
  private depth = 0;
  private inString = false;
  private escaped = false;
  private valueMayStart = true;

  reset(): void {
    this.depth = 0;
    this.inString = this.escaped = false;
    this.valueMayStart = true;
  }

  /** The offset after the value, `UNFINISHED` or `BROKEN`. The buffer needs four spare bytes after `end`. */
  scan(bytes: Buffer, view: DataView, start: number, end: number): number {
    // A stop mark spares the string search a check for the end.
    const displaced = bytes[end] as number;
    bytes[end] = 0;
    const result = this.scanToMark(bytes, view, start, end);
    bytes[end] = displaced;
    return result;
  }

  private scanToMark(bytes: Buffer, view: DataView, start: number, end: number): number {
    let { depth, inString, valueMayStart } = this;
    let at = this.escaped ? start + 1 : start;
    while (at < end) {
      if (inString) {
        at = findSpecialByte(view, at);
        const byte = bytes[at];
        if (byte === QUOTE) {
          inString = false;
          at++;
          if (depth === 0) return at;
        } else if (byte === BACKSLASH) at += 2;
        else if (byte === 0x0a || byte === 0x0d) return this.giveUp(at);
        else if (at < end) at++;
        continue;
      }
      const byteClass = BYTE_CLASSES[bytes[at++] as number];
      if (byteClass === STRING) {
        inString = true;
        valueMayStart = false;
      } else if (byteClass === SEPARATOR) {
        valueMayStart = true;
      } else if (byteClass === OPENER) {
        if (!valueMayStart || ++depth > MAX_DEPTH) return this.giveUp(at - 1);
        valueMayStart = bytes[at - 1] === 0x5b;
      } else if (byteClass === CLOSER) {
        if (--depth === 0) return at;
        valueMayStart = false;
      } else if (byteClass === SCALAR) {
        valueMayStart = false;
      } else if (byteClass === FOREIGN) {
        return this.giveUp(at - 1);
      }
    }
    this.depth = depth;
    this.inString = inString;
    this.valueMayStart = valueMayStart;
    this.escaped = at > end;
    return UNFINISHED;
  }

  private giveUp(at: number): number {
    this.brokenAt = at;
    return BROKEN;
  }
}
