import type { JsonNode, Scalar } from '../../json/node.ts';
import { DATASET } from '../core-fields.ts';
import type { LogEvent } from '../event.ts';
import { convert, type Field } from '../field.ts';
import type { ParseContext } from '../format.ts';
import { parseTime } from '../time.ts';

/** Returns false if the fields set do not hold all of the value, which is then kept under its own name. */
export type Reader = (event: LogEvent, value: Scalar, context: ParseContext) => boolean;

/** Does what a reader would with a string that is still bytes, or returns false to leave it to the reader. */
export type Shortcut = (event: LogEvent, node: JsonNode, context: ParseContext) => boolean;

/** Says how one column or member becomes fields. */
export class Mapping {
  /** The field that it fills first. Of two members for one field, the second stays where it is. */
  readonly field: Field;
  private readonly reader: Reader | undefined;
  /** `true` if any string is stored as it is. */
  private readonly shortcut: Shortcut | boolean;

  constructor(field: Field, reader?: Reader, shortcut?: Shortcut | true) {
    this.field = field;
    this.shortcut = shortcut ?? (!reader && (field.type === 'keyword' || field.type === 'text'));
    this.reader = reader ?? (field.type === 'date' ? readTime(field) : undefined);
  }

  /** Stores what `translate` makes of a value. */
  static translating(field: Field, translate: (value: Scalar) => Scalar | undefined): Mapping {
    return new Mapping(field, (event, value) => putIfPresent(event, field, translate(value)));
  }

  /** For a value that fills no defined field. It names one that is set only after parsing, so it is never skipped. */
  static keeping(reader: Reader): Mapping {
    return new Mapping(DATASET, reader);
  }

  /** Stores a scalar, without decoding it if that can be avoided. */
  storeNode(event: LogEvent, node: JsonNode, context: ParseContext): boolean {
    const { shortcut } = this;
    if (shortcut !== false && node.kind === 'string' && node.slab) {
      if (shortcut === true) event.put(this.field, node);
      if (shortcut === true || shortcut(event, node, context)) return true;
    }
    return this.store(event, node.value as Scalar, context);
  }

  store(event: LogEvent, value: Scalar, context: ParseContext): boolean {
    if (this.reader) return this.reader(event, value, context);
    return putIfPresent(event, this.field, convert(this.field.type, value));
  }
}

export function putIfPresent(event: LogEvent, field: Field, value: Scalar | undefined): boolean {
  if (value === undefined) return false;
  event.put(field, value);
  return true;
}

export function putIfUnset(event: LogEvent, field: Field, value: Scalar | undefined): void {
  if (value !== undefined && !event.has(field)) event.put(field, value);
}

function readTime(field: Field): Reader {
  return (event, value, context) =>
    typeof value !== 'boolean' && putIfPresent(event, field, convert('date', parseTime(value, context) ?? ''));
}
