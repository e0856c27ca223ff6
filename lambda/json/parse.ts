/**
 * JSON text to a tree that points into the text's bytes. `JSON.parse` followed by `JSON.stringify` costs twice as
 * much, rounds long integers and hides repeated keys.
 */
import { type Key, NO_KEY } from './key.ts';
import { Literal } from './literal.ts';
import { JsonNode } from './node.ts';
import { UNESCAPED } from './quote.ts';
import { findSpecialByte } from './scan.ts';
import { type EncodedText, encodeText } from './slab.ts';
import { learnSpelling, recallSpelling, Spelling } from './spelling.ts';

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
/** `NaN` is a number, and what starts with a later byte is a word. */
const LAST_NUMBER_START = 0x4e;
const OPEN_BRACKET = 0x5b;
const BACKSLASH = 0x5c;
const OPEN_BRACE = 0x7b;
const FOUR_HEX_DIGITS = /^[0-9a-f]{4}$/i;
const NON_FINITE = /^(?:NaN|-?Infinity)/;
const TRUE = new Literal('true');
const FALSE = new Literal('false');
const NULL = new Literal('null');
const ROOT = new Spelling(NO_KEY, '');

/** Where the value that was read last ends. */
let valueEnd = 0;

/** Parses one JSON value. Returns undefined if the text is anything else, or nests deeper than `MAX_JSON_DEPTH`. */
export function parseJson(text: string, source: EncodedText = encodeText(text)): JsonNode | undefined {
  const { tree } = source;
  if (tree !== undefined) {
    // Whoever gets a tree may change it.
    source.tree = undefined;
    return tree;
  }
  const root = readValue(source, skipSpace(source.view, source.offset), NO_KEY, ROOT, 0);
  return root !== undefined && skipSpace(source.view, valueEnd) === source.end ? root : undefined;
}

/** Parses the object or array that a text starts with, ends the text there, and keeps the tree for `parseJson`. */
export function parseLeadingValue(source: EncodedText): boolean {
  const { bytes, end } = source;
  const displaced = bytes[end] as number;
  bytes[end] = 0;
  source.tree = readContainer(source, source.offset, NO_KEY, ROOT, 0);
  bytes[end] = displaced;
  if (source.tree === undefined) return false;
  source.end = valueEnd;
  return true;
}

function skipSpace(view: DataView, from: number): number {
  let at = from;
  let byte = view.getUint8(at);
  while (byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09) byte = view.getUint8(++at);
  return at;
}

/** `holder` is the key that the value is under, however many arrays lie between. */
function readValue(
  source: EncodedText,
  start: number,
  key: Key,
  holder: Spelling,
  depth: number,
): JsonNode | undefined {
  const byte = source.bytes[start] as number;
  if (byte === QUOTE) {
    valueEnd = skipString(source, start);
    return valueEnd === FAILED ? undefined : new JsonNode('string', key, source, start + 1, valueEnd - 1);
  }
  if (byte === OPEN_BRACE || byte === OPEN_BRACKET) return readContainer(source, start, key, holder, depth);
  return byte <= LAST_NUMBER_START ? readNumber(source, start, key) : readWord(source, start, key);
}

function readContainer(
  source: EncodedText,
  start: number,
  key: Key,
  holder: Spelling,
  depth: number,
): JsonNode | undefined {
  if (depth === MAX_JSON_DEPTH) return undefined;
  const { view } = source;
  const isObject = view.getUint8(start) === OPEN_BRACE;
  const closer = view.getUint8(start) + 2;
  const parent = new JsonNode(isObject ? 'object' : 'array', key);
  let at = skipSpace(view, start + 1) | 0;
  let before: Spelling | undefined;
  let last: JsonNode | undefined;
  // Most JSON has no spaces, so they are looked for only where something else was expected.
  while (last !== undefined || view.getUint8(at) !== closer) {
    let spelling: Spelling | undefined = holder;
    if (isObject) {
      spelling = before === undefined ? holder.inner : before.next;
      if (spelling === undefined || !spelling.isAt(view, at)) {
        spelling = readKey(source, at);
        if (spelling === undefined) return undefined;
        const expected = spelling.isCached ? spelling : undefined;
        if (before === undefined) holder.inner = expected;
        else before.next = expected;
      }
      before = spelling;
      at += spelling.length;
      if (view.getUint8(at) <= 0x20) at = skipSpace(view, at) | 0;
    }
    const childKey = isObject ? spelling.key : NO_KEY;
    let child: JsonNode | undefined;
    // A string with no escape is most of all values, and a call would cost as much as reading it.
    const special = view.getUint8(at) === QUOTE ? findSpecialByte(view, at + 1) : at;
    if (view.getUint8(special) === QUOTE) {
      child = new JsonNode('string', childKey, source, at + 1, special);
      at = special + 1;
    } else {
      child = readValue(source, at, childKey, spelling, depth + 1);
      if (child === undefined) return undefined;
      at = valueEnd | 0;
    }
    if (last === undefined) parent.first = child;
    else last.next = child;
    last = child;
    if (view.getUint8(at) !== COMMA) {
      at = skipSpace(view, at) | 0;
      if (view.getUint8(at) !== COMMA) break;
    }
    if (view.getUint8(++at) <= 0x20) at = skipSpace(view, at) | 0;
  }
  parent.last = last;
  valueEnd = at + 1;
  return view.getUint8(at) === closer ? parent : undefined;
}

function readKey(source: EncodedText, start: number): Spelling | undefined {
  const { bytes } = source;
  if (bytes[start] !== QUOTE) return undefined;
  const known = recallSpelling(source, start);
  if (known !== undefined) return known;
  const nameEnd = skipString(source, start);
  if (nameEnd === FAILED) return undefined;
  const colon = skipSpace(source.view, nameEnd);
  return bytes[colon] === COLON ? learnSpelling(source, start, nameEnd, colon + 1) : undefined;
}

/** The offset after the string whose quote is at `start`, or -1. */
export function skipString(source: EncodedText, start: number): number {
  const { bytes, view } = source;
  for (let at = start + 1; at !== FAILED; at = skipEscape(source, at)) {
    at = findSpecialByte(view, at);
    if (bytes[at] === QUOTE) return at + 1;
  }
  return FAILED;
}

function skipEscape(source: EncodedText, at: number): number {
  const { bytes } = source;
  if (bytes[at] !== BACKSLASH) return FAILED;
  source.hasEscapes = true;
  if (UNESCAPED[bytes[at + 1] as number] !== 0) return at + 2;
  return bytes[at + 1] === 0x75 && FOUR_HEX_DIGITS.test(bytes.toString('latin1', at + 2, at + 6)) ? at + 6 : FAILED;
}

function readWord(source: EncodedText, start: number, key: Key): JsonNode | undefined {
  const { view } = source;
  const isNull = NULL.isAt(view, start);
  if (isNull || TRUE.isAt(view, start)) valueEnd = start + TRUE.length;
  else if (FALSE.isAt(view, start)) valueEnd = start + FALSE.length;
  else return undefined;
  return new JsonNode(isNull ? 'null' : 'boolean', key, source, start, valueEnd);
}

function readNumber(source: EncodedText, start: number, key: Key): JsonNode | undefined {
  const { bytes } = source;
  const digitsAt = bytes[start] === MINUS ? start + 1 : start;
  const wholeEnd = bytes[digitsAt] === ZERO ? digitsAt + 1 : skipDigits(bytes, digitsAt);
  if (wholeEnd === FAILED) return readNonFinite(bytes, start, key);
  const fractionEnd = bytes[wholeEnd] === DOT ? skipDigits(bytes, wholeEnd + 1) : wholeEnd;
  if (fractionEnd === FAILED) return undefined;
  let end = fractionEnd;
  if (((bytes[end] as number) | 0x20) === 0x65) {
    end = skipDigits(bytes, bytes[end + 1] === MINUS || bytes[end + 1] === 0x2b ? end + 2 : end + 1);
    if (end === FAILED) return undefined;
  }
  valueEnd = end;

  if (end - start > LONGEST_ALWAYS_EXACT_NUMBER || end !== fractionEnd) {
    // What a double cannot hold keeps its digits as a string.
    const text = bytes.toString('latin1', start, end);
    const fits = end === wholeEnd ? Number.isSafeInteger(Number(text)) : Number.isFinite(Number(text));
    if (!fits || text.length > LONGEST_NUMBER) return JsonNode.of(text, key);
  }
  return new JsonNode('number', key, source, start, end);
}

/** Python's json module writes these words. No index can hold them as numbers. */
function readNonFinite(bytes: Buffer, start: number, key: Key): JsonNode | undefined {
  const word = NON_FINITE.exec(bytes.toString('latin1', start, start + '-Infinity'.length))?.[0];
  if (word === undefined) return undefined;
  valueEnd = start + word.length;
  return JsonNode.of(word, key);
}

function skipDigits(bytes: Buffer, start: number): number {
  let at = start;
  while (((bytes[at] as number) - ZERO) >>> 0 <= 9) at++;
  return at === start ? FAILED : at;
}
