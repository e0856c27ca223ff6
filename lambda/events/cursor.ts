import type { Literal } from '../json/literal.ts';
import { JsonNode } from '../json/node.ts';
import { findSpecialByte } from '../json/scan.ts';
import { type EncodedText, encodeText } from '../json/slab.ts';
import { restOf } from './line-parts.ts';
import { specimens } from './specimens.ts';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;

/** For each byte, 1 if it belongs. */
export type ByteClass = Uint8Array;

/** The bytes that a pattern for one character matches. Those of a character outside ASCII count as `é`. */
export function byteClass(pattern: RegExp): ByteClass {
  return Uint8Array.from({ length: 256 }, (_, byte) =>
    Number(pattern.test(byte < 0x80 ? String.fromCharCode(byte) : 'é')),
  );
}

/** The offset of the first byte that is not of the class, or else `end`. */
export function skip(bytes: Buffer, members: ByteClass, start: number, end: number): number {
  let at = start;
  while (at < end && members[bytes[at] as number] === 1) at++;
  return at;
}

/** Reads a line from left to right. Unlike a regular expression's captures, what it finds stays bytes. */
export class Cursor {
  readonly slab: EncodedText;
  at: number;

  constructor(text: string) {
    this.slab = encodeText(text);
    this.at = this.slab.offset;
    specimens.cursor ??= this;
  }

  /** Passes all bytes of the class, and says how many they were. */
  skip(members: ByteClass): number {
    const { slab, at } = this;
    this.at = skip(slab.bytes, members, at, slab.end);
    return this.at - at;
  }

  /** Passes the text if it comes next. */
  take(text: Literal): boolean {
    const found = text.isAt(this.slab.view, this.at);
    if (found) this.at += text.length;
    return found;
  }

  takeByte(byte: number): boolean {
    const found = this.slab.bytes[this.at] === byte;
    if (found) this.at++;
    return found;
  }

  /** Passes the rest of a quoted value, in which a backslash escapes what follows. False if it is never closed. */
  passClosingQuote(): boolean {
    const { bytes, view, end } = this.slab;
    while (this.at < end) {
      const special = findSpecialByte(view, this.at);
      this.at = special + (bytes[special] === BACKSLASH ? 2 : 1);
      if (bytes[special] === QUOTE) return true;
    }
    return false;
  }

  /** What has not been passed, which will not need encoding again. */
  rest(): string {
    const { slab, at } = this;
    return slab.ascii === undefined ? slab.cut(at, slab.end) : restOf(slab, slab.ascii, at - slab.offset);
  }

  /** What was passed since `start`, which must be valid inside a JSON string. */
  since(start: number): JsonNode {
    return JsonNode.spanning('string', this.slab, start, this.at);
  }
}
