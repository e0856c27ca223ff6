import { JsonNode, type Scalar } from '../json/node.ts';
import type { LogRecord } from '../records/record.ts';
import type { Source } from '../records/source.ts';
import { convert, type Field } from './field.ts';
import { emptyOrder, type FieldOrder } from './field-order.ts';

export type FieldValue = Scalar | Scalar[];
/** A node stands for its scalar, which can then go from the input to the document without being decoded. */
export type StoredValue = FieldValue | JsonNode;
export type Tag = 'parse_failed' | 'overflow' | 'truncated';

const USUAL_VALUES = 24;

/** What was understood of a record: values for defined fields, and a tree for everything else. */
export class LogEvent {
  /** The event's first record, which gives it its id. */
  readonly record: LogRecord;
  /** Set when the event is stamped with it. */
  source: Source | undefined = undefined;
  /** With `values`, the defined fields in the order set. A later entry replaces an earlier one of the same field. */
  order: FieldOrder = emptyOrder();
  /** It starts with room to spare, and what lies beyond `order.length` means nothing. */
  readonly values: (StoredValue | undefined)[] = new Array(USUAL_VALUES);
  /** Some value is a list, or has been removed. */
  isIrregular = false;
  /** An object whose members are indexed under `dataPath`. */
  data: JsonNode | undefined = undefined;
  /** `app`, or `aws.<format>`. A member named like a defined field under this path goes to `overflow`. */
  dataPath = 'app';
  /** Members for `app` when `data` is under another path, such as those that a rule adds to an AWS format. */
  app: JsonNode | undefined = undefined;
  /** Members for `labels`. Shared by all events of a source, so replace it rather than change it. */
  labels: JsonNode | undefined = undefined;
  /** Values that their field's type cannot hold. They are indexed in `overflow`. */
  misfits: { path: string; value: Scalar }[] | undefined = undefined;
  tags: string[] | undefined = undefined;

  constructor(record: LogRecord) {
    this.record = record;
  }

  get fields(): readonly Field[] {
    return this.order.fields;
  }

  /** Sets a field, converting the value to its type. A value that does not convert is kept as a misfit. */
  set(field: Field, value: Scalar): void {
    const converted = convert(field.type, value);
    if (converted === undefined) this.addMisfit(field.path, value);
    else this.put(field, converted);
  }

  /** Like `set`, for a field with several values. */
  setAll(field: Field, values: readonly Scalar[]): void {
    const fitting: Scalar[] = [];
    for (const value of values) {
      const converted = convert(field.type, value);
      if (converted === undefined) this.addMisfit(field.path, value);
      else fitting.push(converted);
    }
    if (fitting.length > 0) this.putAny(field, fitting);
  }

  /** Sets a value that is known to have the field's type. A node must still point into its slab. */
  put(field: Field, value: Scalar | JsonNode): void {
    const { order } = this;
    this.values[order.length] = value;
    this.order = order.followedBy(field);
  }

  /** Like `put` for each. It is quickest with the same list of fields each time. */
  putAll(fields: readonly Field[], values: readonly Scalar[]): void {
    const { order } = this;
    for (let at = 0; at < values.length; at++) this.values[order.length + at] = values[at];
    this.order = order.followedByAll(fields);
  }

  /** Like `put`, for a value that may be a list. */
  putAny(field: Field, value: StoredValue): void {
    this.isIrregular ||= Array.isArray(value);
    this.put(field, value as Scalar);
  }

  has(field: Field): boolean {
    return this.order.includes(field) && (this.isIrregular === false || this.stored(field) !== undefined);
  }

  /** The value as it was put, which unlike `get` decodes nothing. */
  stored(field: Field): StoredValue | undefined {
    const index = this.order.lastIndexOf(field);
    return index < 0 ? undefined : this.values[index];
  }

  get(field: Field): FieldValue | undefined {
    const index = this.order.lastIndexOf(field);
    return index < 0 ? undefined : this.valueAt(index);
  }

  valueAt(index: number): FieldValue | undefined {
    const value = this.values[index];
    return value instanceof JsonNode ? value.value : value;
  }

  remove(field: Field): void {
    this.isIrregular = true;
    for (let index = 0; index < this.fields.length; index++) {
      if (this.fields[index] === field) this.values[index] = undefined;
    }
  }

  addMisfit(path: string, value: Scalar): void {
    this.misfits ??= [];
    this.misfits.push({ path, value });
  }

  tag(tag: Tag): void {
    this.tags ??= [];
    if (!this.tags.includes(tag)) this.tags.push(tag);
  }
}
