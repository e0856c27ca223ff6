/**
 * JSON text to a tree that points into the text's bytes. `JSON.parse` followed by `JSON.stringify` costs twice as
 * much, rounds long integers and hides repeated keys.
 */
import { NO_KEY } from './key.ts';
import { JsonNode } from './node.ts';
import { findSpecialByte } from './scan.ts';
import { type EncodedText, encodeText, type Slab } from './slab.ts';
import { findSpelling, Spelling } from './spelling.ts';

export const MAX_JSON_DEPTH = 200;

const LONGEST_ALWAYS_EXACT_NUMBER = 15;
const LONGEST_NUMBER = 40;
const FAILED = -1;

const QUOTE = 0x22;
const COMMA = 0x2c;
const MINUS = 0x2d;
const DOT = 0x2e;
const ZERO = 0x30;
const COLON = 0x3a;
const OPEN_BRACKET = 0x5b;
const BACKSLASH = 0x5c;
const OPEN_BRACE = 0x7b;
const SIMPLE_ESCAPES = new Set(Buffer.from('"\\/bfnrt'));
const FOUR_HEX_DIGITS = /^[0-9a-f]{4}$/i;
const TRUE_WORD = Buffer.from('true').readInt32LE();
const NULL_WORD = Buffer.from('null').readInt32LE();
const ALSE_WORD = Buffer.from('alse').readInt32LE();

const FIRST_KEY = new Spelling(NO_KEY, 0, []);

let lastKey = FIRST_KEY;

/** Parses one JSON value. Returns undefined if the text is anything else, or nests deeper than `MAX_JSON_DEPTH`. */
export function parseJson(text: string): JsonNode | undefined {
  const source = encodeText(text);
  const root = new JsonNode('null', NO_KEY);
  lastKey = FIRST_KEY;
  const after = readValue(source, skipSpace(source.bytes, source.offset), root, 0);
  return after !== FAILED && skipSpace(source.bytes, after) === source.end ? root : undefined;
}

function skipSpace(bytes: Buffer, from: number): number {
  let at = from;
  let byte = bytes[at] as number;
  while (byte <= 0x20 && (byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09))
    byte = bytes[++at] as number;
  return at;
}

/** Fills `node` with the value at `start` and returns the offset after it. */
function readValue(source: EncodedText, start: number, node: JsonNode, depth: number): number {
  const byte = source.bytes[start] as number;
  if (byte === QUOTE) {
    const end = skipString(source, start);
    node.kind = 'string';
    node.slab = source;
    node.start = start + 1;
    node.end = end - 1;
    return end;
  }
  if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
    return depth < MAX_JSON_DEPTH ? readChildren(source, start, node, depth + 1) : FAILED;
  }
  if (byte <= 0x39) return readNumber(source, start, node);
  node.slab = source;
  node.start = start;
  node.end = readLiteral(source, start, node);
  return node.end;
}

function readChildren(source: EncodedText, start: number, parent: JsonNode, depth: number): number {
  const { bytes } = source;
  const isObject = bytes[start] === OPEN_BRACE;
  const closer = (bytes[start] as number) + 2;
  parent.kind = isObject ? 'object' : 'array';
  let at = skipSpace(bytes, start + 1);
  if (bytes[at] === closer) return at + 1;
  for (;;) {
    let key = NO_KEY;
    if (isObject) {
      let spelling = lastKey.follower;
      if (!spelling?.isAt(source, at)) {
        const keyEnd = bytes[at] === QUOTE ? skipString(source, at) : FAILED;
        if (keyEnd === FAILED) return FAILED;
        spelling = findSpelling(source, at, keyEnd);
        if (spelling.isCached) lastKey.follower = spelling;
      }
      lastKey = spelling;
      key = spelling.key;
      at = skipSpace(bytes, at + spelling.length);
      if (bytes[at] !== COLON) return FAILED;
      at = skipSpace(bytes, at + 1);
    }
    at = readValue(source, at, parent.append(new JsonNode('null', key)), depth);
    if (at === FAILED) return FAILED;
    at = skipSpace(bytes, at);
    if (bytes[at] !== COMMA) return bytes[at] === closer ? at + 1 : FAILED;
    at = skipSpace(bytes, at + 1);
  }
}

function skipString(source: EncodedText, start: number): number {
  const { bytes, view } = source;
  let at = start + 1;
  for (;;) {
    at = findSpecialByte(view, at);
    if (bytes[at] === QUOTE) return at + 1;
    if (bytes[at] !== BACKSLASH) return FAILED;
    source.hasEscapes = true;
    if (SIMPLE_ESCAPES.has(bytes[at + 1] as number)) at += 2;
    else if (bytes[at + 1] === 0x75 && FOUR_HEX_DIGITS.test(bytes.toString('latin1', at + 2, at + 6))) at += 6;
    else return FAILED;
  }
}

function readLiteral({ bytes, view }: Slab, start: number, node: JsonNode): number {
  const word = view.getInt32(start, true);
  if (word === NULL_WORD) return start + 4;
  node.kind = 'boolean';
  if (word === TRUE_WORD) return start + 4;
  return bytes[start] === 0x66 && view.getInt32(start + 1, true) === ALSE_WORD ? start + 5 : FAILED;
}

function readNumber(source: EncodedText, start: number, node: JsonNode): number {
  const { bytes } = source;
  const digitsAt = bytes[start] === MINUS ? start + 1 : start;
  const wholeEnd = bytes[digitsAt] === ZERO ? digitsAt + 1 : skipDigits(bytes, digitsAt);
  if (wholeEnd === FAILED) return FAILED;
  const fractionEnd = bytes[wholeEnd] === DOT ? skipDigits(bytes, wholeEnd + 1) : wholeEnd;
  if (fractionEnd === FAILED) return FAILED;
  let end = fractionEnd;
  if (((bytes[end] as number) | 0x20) === 0x65) {
    end = skipDigits(bytes, bytes[end + 1] === MINUS || bytes[end + 1] === 0x2b ? end + 2 : end + 1);
    if (end === FAILED) return FAILED;
  }

  if (end - start > LONGEST_ALWAYS_EXACT_NUMBER || end !== fractionEnd) {
    // What a double cannot hold keeps its digits as a string.
    const text = bytes.toString('latin1', start, end);
    const fits = end === wholeEnd ? Number.isSafeInteger(Number(text)) : Number.isFinite(Number(text));
    if (!fits || text.length > LONGEST_NUMBER) {
      node.assign(text);
      return end;
    }
  }
  node.kind = 'number';
  node.slab = source;
  node.start = start;
  node.end = end;
  return end;
}

function skipDigits(bytes: Buffer, start: number): number {
  let at = start;
  while (((bytes[at] as number) - ZERO) >>> 0 <= 9) at++;
  return at === start ? FAILED : at;
}
