import type { Scalar } from '../../json/node.ts';
import { DATASET } from '../core-fields.ts';
import type { LogEvent } from '../event.ts';
import { convert, type Field } from '../field.ts';
import type { ParseContext } from '../format.ts';
import { parseTime } from '../time.ts';

/** Returns false if the fields set do not hold all of the value, which is then kept under its own name. */
export type Reader = (event: LogEvent, value: Scalar, context: ParseContext) => boolean;

/** Says how one column or member becomes fields. */
export class Mapping {
  /** The field that it fills first. Of two members for one field, the second stays where it is. */
  readonly field: Field;
  private readonly reader: Reader | undefined;

  constructor(field: Field, reader?: Reader) {
    this.field = field;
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
  if (value !== undefined && event.get(field) === undefined) event.put(field, value);
}

function readTime(field: Field): Reader {
  return (event, value, context) =>
    typeof value !== 'boolean' && putIfPresent(event, field, convert('date', parseTime(value, context) ?? ''));
}
