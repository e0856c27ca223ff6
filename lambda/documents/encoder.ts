import { OVERFLOW, TAGS } from '../events/core-fields.ts';
import type { LogEvent, StoredValue } from '../events/event.ts';
import type { Field } from '../events/field.ts';
import type { FieldOrder } from '../events/field-order.ts';
import type { ByteWriter } from '../json/byte-writer.ts';
import type { JsonNode } from '../json/node.ts';
import { CATALOG } from './catalog.ts';
import type { DeclaredFields, FieldRequest } from './declared-fields.ts';
import type { Part } from './nesting.ts';
import { Template } from './template.ts';
import { TreeWriter } from './tree-writer.ts';

const MOST_TEMPLATES = 2000;
const FORMS = ['single', 'list', 'removed'] as const;
const SINGLE = 0;
const LIST = 1;
const REMOVED = 2;

interface KnownTemplate {
  readonly order: FieldOrder;
  readonly departures: readonly number[];
  readonly template: Template;
}

/** Turns events into documents: one line of nested JSON each. */
export class DocumentEncoder {
  private readonly trees = new TreeWriter();
  /** Every part that a document can have. A part's code is its place here. */
  private readonly parts: Part[] = CATALOG.flatMap((field) => FORMS.map((form) => ({ form, field })));
  private readonly codesByPath = new Map<string, number>();
  private readonly templates = new Map<number, KnownTemplate>();
  /** The index and the code of each of the current event's values that is not simply one for its field. */
  private readonly departures: number[] = [];
  private departuresEnd = 0;
  private partCount = 0;

  /**
   * Writes the event as the index with these fields can hold it. If `wanted` is given, the fields that the event could
   * use are added to it, and the caller may take the document back to write it again once they are declared.
   */
  encode(out: ByteWriter, event: LogEvent, declared: DeclaredFields, wanted: FieldRequest[] | undefined): void {
    const { trees } = this;
    const { order, values } = event;
    this.partCount = order.length;
    let { tags } = event;
    trees.reset(wanted);
    this.departuresEnd = 0;

    if (event.isIrregular || event.has(TAGS) || event.has(OVERFLOW)) tags = this.findDepartures(event);

    // The other parts go into the room after the event's values, which spares copying them all.
    if (event.data !== undefined) this.addMembers(values, event.dataPath, event.data, declared);
    if (event.app !== undefined) this.addMembers(values, 'app', event.app, declared);
    if (event.labels !== undefined) this.addMembers(values, 'labels', event.labels, declared);
    if (event.misfits !== undefined)
      for (const { path, value } of event.misfits) trees.overflow.push(`${path}=${value}`);
    if (trees.overflow.length > 0) {
      this.addPart(values, trees.overflow, codeOf(OVERFLOW, LIST));
      if (!tags?.includes('overflow')) tags = [...(tags ?? []), 'overflow'];
    }
    if (tags !== undefined && tags.length > 0) this.addPart(values, tags, codeOf(TAGS, LIST));
    this.findTemplate(order).write(out, values, event.source);
  }

  /** Returns the event's tags, with any that were set as a field. */
  private findDepartures(event: LogEvent): string[] | undefined {
    let { tags } = event;
    const { fields, values } = event;
    for (let index = 0; index < fields.length; index++) {
      const field = fields[index] as Field;
      const value = values[index];
      let form = value === undefined ? REMOVED : Array.isArray(value) ? LIST : SINGLE;
      if (field === TAGS || field === OVERFLOW) {
        const texts = [event.valueAt(index) ?? []].flat().map(String);
        if (field === TAGS) tags = [...new Set([...(tags ?? []), ...texts])];
        else this.trees.overflow.push(...texts);
        form = REMOVED;
      }
      if (form !== SINGLE) this.depart(index, codeOf(field, form));
    }
    return tags;
  }

  private addMembers(values: LogEvent['values'], path: string, tree: JsonNode, declared: DeclaredFields): void {
    const members = this.trees.membersUnder(path, tree, declared);
    if (members === undefined) return;
    let code = this.codesByPath.get(path);
    if (code === undefined) {
      code = this.parts.push({ form: 'members', path }) - 1;
      this.codesByPath.set(path, code);
    }
    this.addPart(values, members, code);
  }

  private addPart(values: LogEvent['values'], value: StoredValue, code: number): void {
    values[this.partCount] = value;
    this.depart(this.partCount++, code);
  }

  private depart(index: number, code: number): void {
    this.departures[this.departuresEnd++] = index;
    this.departures[this.departuresEnd++] = code;
  }

  private findTemplate(order: FieldOrder): Template {
    const { departures, departuresEnd: end, templates } = this;
    let hash = order.id;
    for (let at = 0; at < end; at++) hash = (Math.imul(hash, 0x01000193) + (departures[at] as number)) | 0;
    // Small integers are the quickest keys.
    hash &= 0x3fffffff;
    const known = templates.get(hash);
    if (known?.order === order && known.departures.length === end) {
      let at = 0;
      while (at < end && known.departures[at] === departures[at]) at++;
      if (at === end) return known.template;
    }
    if (templates.size >= MOST_TEMPLATES) templates.clear();
    const codes = order.fields.map((field) => codeOf(field, SINGLE));
    for (let at = 0; at < end; at += 2) codes[departures[at] as number] = departures[at + 1] as number;
    const template = new Template(codes.map((code) => this.parts[code] as Part));
    templates.set(hash, { order, departures: departures.slice(0, end), template });
    return template;
  }
}

function codeOf(field: Field, form: number): number {
  return field.slot * FORMS.length + form;
}
