import type { JsonNode, Scalar } from '../json/node.ts';
import type { LogRecord } from '../records/record.ts';
import { convert, type Field } from './field.ts';

export type FieldValue = Scalar | Scalar[];
export type Tag = 'parse_failed' | 'overflow' | 'truncated';

/** What was understood of a record: values for defined fields, and a tree for everything else. */
export class LogEvent {
  /** The event's first record, which gives it its id. */
  readonly record: LogRecord;
  /** With `values`, the defined fields in the order set. A later entry replaces an earlier one of the same field. */
  readonly fields: Field[] = [];
  readonly values: (FieldValue | undefined)[] = [];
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
    if (fitting.length > 0) this.put(field, fitting);
  }

  /** Sets a value that is known to have the field's type. */
  put(field: Field, value: FieldValue): void {
    this.fields.push(field);
    this.values.push(value);
  }

  get(field: Field): FieldValue | undefined {
    for (let index = this.fields.length - 1; index >= 0; index--) {
      if (this.fields[index] === field) return this.values[index];
    }
    return undefined;
  }

  remove(field: Field): void {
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
