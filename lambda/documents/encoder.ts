import { ENVIRONMENT, OVERFLOW, PROJECT, SOURCE_FIELDS, TAGS } from '../events/core-fields.ts';
import type { FieldValue, LogEvent } from '../events/event.ts';
import type { Field } from '../events/field.ts';
import type { JsonNode, Scalar } from '../json/node.ts';
import { type ByteWriter, type Fragment, fragment } from './byte-writer.ts';
import { CATALOG } from './catalog.ts';
import type { DeclaredFields, FieldRequest } from './declared-fields.ts';
import { Outline, type Slot } from './outline.ts';
import { addToOverflow } from './overflow.ts';
import { TreeWriter } from './tree-writer.ts';

const MOST_SLOTS = 2048;

/** Turns events into documents: one line of nested JSON each. */
export class DocumentEncoder {
  private readonly outline = new Outline(CATALOG);
  private readonly trees = new TreeWriter();
  /** What the current event has for each slot, by rank, and one bit for each slot that has something. */
  private readonly values: (FieldValue | JsonNode | undefined)[] = new Array(MOST_SLOTS).fill(undefined);
  private readonly filled = new Int32Array(MOST_SLOTS / 32);
  /** The last value of each field that is the same for a whole source, ready encoded. */
  private readonly constants: ({ text: string; encoded: Fragment } | undefined)[] = CATALOG.map(() => undefined);

  constructor() {
    for (const field of [...SOURCE_FIELDS, PROJECT, ENVIRONMENT]) {
      this.constants[field.slot] = { text: '', encoded: fragment('""') };
    }
  }

  /**
   * Writes the event as the index with these fields can hold it. If `wanted` is given, the fields that the event could
   * use are added to it, and the caller may take the document back to write it again once they are declared.
   */
  encode(out: ByteWriter, event: LogEvent, declared: DeclaredFields, wanted: FieldRequest[] | undefined): void {
    const { outline, trees, filled } = this;
    trees.wanted = wanted;
    if (trees.overflow.length > 0) trees.overflow = [];
    this.fill(event);

    let previous: Slot | undefined;
    const words = (outline.slots.length + 31) >> 5;
    for (let word = 0; word < words; word++) {
      for (let bits = filled[word] as number; bits !== 0; bits &= bits - 1) {
        const slot = outline.slots[word * 32 + 31 - Math.clz32(bits & -bits)] as Slot;
        if (this.writeSlot(out, previous, slot, this.values[slot.rank], declared)) previous = slot;
      }
      filled[word] = 0;
    }

    for (const { path, value } of event.misfits ?? []) trees.overflow.push(`${path}=${value}`);
    let { tags } = event;
    if (trees.overflow.length > 0) {
      const slot = outline.slotOf(OVERFLOW);
      this.writeSlot(out, previous, slot, trees.overflow, declared);
      previous = slot;
      tags = [...new Set(tags).add('overflow')];
    }
    if (tags && this.writeSlot(out, previous, outline.slotOf(TAGS), tags, declared)) previous = outline.slotOf(TAGS);
    out.fragment((previous as Slot).documentEnd);
  }

  private fill(event: LogEvent): void {
    const { outline } = this;
    // Looking up a tree's slot may change the ranks, so all three come before any is used.
    const data = event.data && outline.slotUnder(event.dataPath);
    const app = event.app && outline.slotUnder('app');
    const labels = event.labels && outline.slotUnder('labels');
    if (data) this.place(data, event.data);
    if (app) this.place(app, event.app);
    if (labels) this.place(labels, event.labels);
    for (let index = 0; index < event.fields.length; index++) {
      const field = event.fields[index] as Field;
      const value = event.values[index];
      if (field !== TAGS && field !== OVERFLOW) this.place(outline.slotOf(field), value);
      else if (value !== undefined) this.addListed(event, field, [value].flat());
    }
  }

  /** `tags` and `overflow` are written last, from lists that a value set like any other must join. */
  private addListed(event: LogEvent, field: Field, values: Scalar[]): void {
    if (field === OVERFLOW) this.trees.overflow.push(...values.map(String));
    else event.tags = [...new Set([...(event.tags ?? []), ...values.map(String)])];
  }

  private place({ rank }: Slot, value: FieldValue | JsonNode | undefined): void {
    this.values[rank] = value;
    this.filled[rank >> 5] = (this.filled[rank >> 5] as number) | (1 << (rank & 31));
  }

  private writeSlot(
    out: ByteWriter,
    previous: Slot | undefined,
    slot: Slot,
    value: FieldValue | JsonNode | undefined,
    declared: DeclaredFields,
  ): boolean {
    if (value === undefined) return false;
    const start = out.length;
    out.fragment(this.outline.entry(previous, slot));
    if (slot.field) this.writeField(out, slot.field, value as FieldValue);
    else if (!this.writeTree(out, slot.path, value as JsonNode, declared)) out.length = start;
    return out.length > start;
  }

  private writeField(out: ByteWriter, field: Field, value: FieldValue): void {
    if (typeof value === 'string') {
      const constant = this.constants[field.slot];
      if (!constant) out.string(value);
      else {
        if (constant.text !== value) {
          constant.text = value;
          constant.encoded = fragment(JSON.stringify(value.toWellFormed()));
        }
        out.fragment(constant.encoded);
      }
    } else if (Array.isArray(value)) {
      out.byte(0x5b);
      for (let index = 0; index < value.length; index++) {
        if (index > 0) out.byte(0x2c);
        this.writeField(out, field, value[index] as Scalar);
      }
      out.byte(0x5d);
    } else if (field.type === 'date') out.date(value as number);
    else out.scalar(value);
  }

  private writeTree(out: ByteWriter, path: string, tree: JsonNode, declared: DeclaredFields): boolean {
    const parent = declared.find(path);
    if (parent?.type === 'object') return this.trees.writeMembers(out, tree, parent);
    if (!tree.first) return false;
    this.trees.wanted?.push({ path, type: 'object' });
    this.trees.requestUnder(path, tree);
    addToOverflow(this.trees.overflow, path, tree);
    return false;
  }
}
