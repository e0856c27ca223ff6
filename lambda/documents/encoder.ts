import { OVERFLOW, TAGS } from '../events/core-fields.ts';
import type { LogEvent } from '../events/event.ts';
import type { Field } from '../events/field.ts';
import type { JsonNode } from '../json/node.ts';
import type { ByteWriter } from './byte-writer.ts';
import { CATALOG } from './catalog.ts';
import type { DeclaredFields, FieldRequest } from './declared-fields.ts';
import { type Part, Template } from './template.ts';
import { TreeWriter } from './tree-writer.ts';

const MOST_TEMPLATES = 2000;
const FORMS = ['single', 'list', 'removed'] as const;
const SINGLE = 0;
const LIST = 1;
const REMOVED = 2;

interface KnownTemplate {
  readonly codes: Int32Array;
  readonly template: Template;
}

/** Turns events into documents: one line of nested JSON each. */
export class DocumentEncoder {
  private readonly trees = new TreeWriter();
  /** Every part that a document can have. A part's code is its place here. */
  private readonly parts: Part[] = CATALOG.flatMap((field) => FORMS.map((form) => ({ form, field })));
  private readonly codesByPath = new Map<string, number>();
  private readonly templates = new Map<number, KnownTemplate>();
  /** The parts of the current event, one for each of its values. */
  private readonly codes: number[] = [];

  /**
   * Writes the event as the index with these fields can hold it. If `wanted` is given, the fields that the event could
   * use are added to it, and the caller may take the document back to write it again once they are declared.
   */
  encode(out: ByteWriter, event: LogEvent, declared: DeclaredFields, wanted: FieldRequest[] | undefined): void {
    const { trees, codes } = this;
    const { fields, values } = event;
    let { tags } = event;
    trees.reset(wanted);

    for (let index = 0; index < fields.length; index++) {
      const field = fields[index] as Field;
      const value = values[index];
      let form = value === undefined ? REMOVED : Array.isArray(value) ? LIST : SINGLE;
      if (field === TAGS || field === OVERFLOW) {
        const texts = [event.valueAt(index) ?? []].flat().map(String);
        if (field === TAGS) tags = [...new Set([...(tags ?? []), ...texts])];
        else trees.overflow.push(...texts);
        form = REMOVED;
      }
      codes[index] = field.slot * FORMS.length + form;
    }

    // The other parts join the event's values just while it is written, which spares copying them all.
    if (event.data) this.addMembers(values, event.dataPath, event.data, declared);
    if (event.app) this.addMembers(values, 'app', event.app, declared);
    if (event.labels) this.addMembers(values, 'labels', event.labels, declared);
    if (event.misfits) for (const { path, value } of event.misfits) trees.overflow.push(`${path}=${value}`);
    if (trees.overflow.length > 0) {
      codes[values.push(trees.overflow) - 1] = OVERFLOW.slot * FORMS.length + LIST;
      if (!tags?.includes('overflow')) tags = [...(tags ?? []), 'overflow'];
    }
    if (tags?.length) codes[values.push(tags) - 1] = TAGS.slot * FORMS.length + LIST;
    this.findTemplate(values.length).write(out, values);
    while (values.length > fields.length) values.pop();
  }

  private addMembers(values: LogEvent['values'], path: string, tree: JsonNode, declared: DeclaredFields): void {
    const members = this.trees.membersUnder(path, tree, declared);
    if (!members) return;
    let code = this.codesByPath.get(path);
    if (code === undefined) {
      code = this.parts.push({ form: 'members', path }) - 1;
      this.codesByPath.set(path, code);
    }
    this.codes[values.push(members) - 1] = code;
  }

  private findTemplate(count: number): Template {
    const { codes, templates } = this;
    let hash = count;
    for (let at = 0; at < count; at++) hash = (Math.imul(hash, 0x01000193) + (codes[at] as number)) | 0;
    // Small integers are the quickest keys.
    hash &= 0x3fffffff;
    const known = templates.get(hash);
    if (known?.codes.length === count) {
      let at = 0;
      while (at < count && known.codes[at] === codes[at]) at++;
      if (at === count) return known.template;
    }
    if (templates.size >= MOST_TEMPLATES) templates.clear();
    const sequence = codes.slice(0, count);
    const template = new Template(sequence.map((code) => this.parts[code] as Part));
    templates.set(hash, { codes: Int32Array.from(sequence), template });
    return template;
  }
}
