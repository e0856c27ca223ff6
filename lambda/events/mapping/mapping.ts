import { JsonNode, type Scalar } from '../../json/node.ts';
import { escaped } from '../../json/quote.ts';
import { type EncodedText, encodeText } from '../../json/slab.ts';
import { findDecimalEnd, isIpv4, readDigits } from '../byte-values.ts';
import { DATASET } from '../core-fields.ts';
import type { LogEvent } from '../event.ts';
import { convert, type Field } from '../field.ts';
import type { ParseContext } from '../format.ts';
import { parseIsoTime } from '../iso-time.ts';
import { parseTime } from '../time.ts';
import { Words } from './words.ts';

/** Returns false if the fields set do not hold all of the value, which is then kept under its own name. */
export type Reader = (event: LogEvent, value: Scalar, context: ParseContext) => boolean;

/** A string that is still bytes. */
export type Span = JsonNode & { readonly slab: EncodedText };

/** Does what a reader would with a string that is still bytes, or returns false to leave it to the reader. */
export type Shortcut = (event: LogEvent, node: Span, context: ParseContext) => boolean;

/** Stores a whole number, or returns false. */
type WholeReader = (event: LogEvent, whole: number) => boolean;

const BACKSLASH = 0x5c;
const BOOLEANS = new Words([true, false].map((value) => [String(value), value]));

/** Says how one column or member becomes fields. */
export class Mapping {
  /** The field that it fills first. Of two members for one field, the second stays where it is. */
  readonly field: Field;
  private readonly reader: Reader | undefined;
  /** `true` if any string is stored as it is. */
  private readonly shortcut: Shortcut | boolean;
  /** For a mapping of whole numbers, `true` if any is stored as it is. */
  private wholeReader: WholeReader | boolean;
  /** The shortcut may be given a string that holds an escape. */
  private takesEscapes = true;

  constructor(field: Field, reader?: Reader, shortcut?: Shortcut | true) {
    this.field = field;
    this.shortcut = shortcut ?? (reader === undefined && shortcutFor(field));
    this.wholeReader = reader === undefined && field.type === 'long';
    this.reader = reader ?? (field.type === 'date' ? readTime(field) : undefined);
  }

  /** Stores what `translate` makes of a value. */
  static translating(field: Field, translate: (value: Scalar) => Scalar | undefined): Mapping {
    return new Mapping(field, (event, value) => putIfPresent(event, field, translate(value)));
  }

  /** For a whole number, however it is written. */
  static ofWhole(field: Field, read: WholeReader): Mapping {
    const mapping = new Mapping(field, (event, value) => {
      const whole = convert('long', value) as number | undefined;
      return whole !== undefined && read(event, whole);
    });
    mapping.wholeReader = read;
    return mapping;
  }

  /** For a reader that works on bytes alone. No escape hides punctuation from it, so it may cut the value at any. */
  static ofBytes(field: Field, read: Shortcut): Mapping {
    const mapping = new Mapping(field, (event, value, context) => read(event, spanOf(String(value)), context), read);
    mapping.takesEscapes = false;
    return mapping;
  }

  /** For a value that fills no defined field. It names one that is set only after parsing, so it is never skipped. */
  static keeping(reader: Reader): Mapping {
    return new Mapping(DATASET, reader);
  }

  /** Stores a scalar, without decoding it if that can be avoided. */
  storeNode(event: LogEvent, node: JsonNode, context: ParseContext): boolean {
    const { shortcut, wholeReader } = this;
    const { slab, kind } = node;
    if (slab !== undefined && kind === 'string') {
      if (shortcut === true) {
        event.put(this.field, node);
        return true;
      }
      const mayShortcut = shortcut !== false && (this.takesEscapes === true || hasNoEscape(node as Span));
      if (mayShortcut && shortcut(event, node as Span, context) === true) return true;
    } else if (slab !== undefined && wholeReader !== false) {
      const whole = readDigits(slab.bytes, node.start, node.end);
      if (whole >= 0) return this.storeWhole(event, whole);
    }
    return this.store(event, node.value as Scalar, context);
  }

  /** Stores bytes that are valid inside a JSON string. Half of all columns are digits, which need not even a node. */
  storeBytes(event: LogEvent, slab: EncodedText, start: number, end: number, context: ParseContext): boolean {
    const whole = this.wholeReader === false ? -1 : readDigits(slab.bytes, start, end);
    if (whole >= 0) return this.storeWhole(event, whole);
    return this.storeNode(event, JsonNode.spanning('string', slab, start, end), context);
  }

  store(event: LogEvent, value: Scalar, context: ParseContext): boolean {
    if (this.reader !== undefined) return this.reader(event, value, context);
    return putIfPresent(event, this.field, convert(this.field.type, value));
  }

  private storeWhole(event: LogEvent, whole: number): boolean {
    const { wholeReader } = this;
    return wholeReader === true ? putIfPresent(event, this.field, whole) : (wholeReader as WholeReader)(event, whole);
  }
}

export function hasNoEscape(node: Span): boolean {
  return node.slab.hasEscapes === false || node.findByte(BACKSLASH) === node.end;
}

export function putIfPresent(event: LogEvent, field: Field, value: Scalar | JsonNode | undefined): boolean {
  if (value === undefined) return false;
  event.put(field, value);
  return true;
}

export function putIfUnset(event: LogEvent, field: Field, value: Scalar | JsonNode | undefined): void {
  if (value !== undefined && !event.has(field)) event.put(field, value);
}

export function putSpan(event: LogEvent, field: Field, slab: EncodedText, start: number, end: number): void {
  event.put(field, JsonNode.spanning('string', slab, start, end));
}

/** Also worth making once for a word that many events get, as a span is written faster than a string. */
export function spanOf(text: string): Span {
  const inner = escaped(text);
  const slab = encodeText(inner);
  slab.hasEscapes = inner.length > text.length;
  return JsonNode.spanning('string', slab, slab.offset, slab.end) as Span;
}

export function isoTimeShortcut(field: Field): Shortcut {
  return (event, { slab, start, end }, { timeZone }) =>
    putIfPresent(event, field, convert('date', parseIsoTime(slab.bytes, start, end, timeZone) ?? -1));
}

function shortcutFor(field: Field): Shortcut | boolean {
  switch (field.type) {
    case 'double':
      // Printing a fraction is slow, so its digits are copied.
      return (event, { slab, start, end }) => {
        const decimalEnd = findDecimalEnd(slab.bytes, start, end);
        return decimalEnd >= 0 && putIfPresent(event, field, JsonNode.spanning('number', slab, start, decimalEnd));
      };
    case 'ip':
      return (event, node) => isIpv4(node.slab.bytes, node.start, node.end) && putIfPresent(event, field, node);
    case 'boolean':
      return (event, node) => putIfPresent(event, field, BOOLEANS.find(node));
    case 'date':
      return isoTimeShortcut(field);
    default:
      return field.type === 'keyword' || field.type === 'text';
  }
}

function readTime(field: Field): Reader {
  return (event, value, context) =>
    typeof value !== 'boolean' && putIfPresent(event, field, convert('date', parseTime(value, context) ?? ''));
}
