import { FIELD_SET_WORDS, type Field } from './field.ts';

/** JSON members come in any order, so there is no end to the orders that a source could bring. */
const MOST_ORDERS = 20_000;

let count = 0;

/**
 * The fields of an event in the order set. Events that are alike share one instance, which spares each its own list,
 * and lets later stages work out once what they have to do for all of them.
 */
export class FieldOrder {
  /** Small, for use as an index. An order that has been forgotten may share it with a newer one. */
  readonly id: number = count++;
  readonly length: number;
  private readonly before: FieldOrder | undefined;
  private readonly last: Field | undefined;
  /** Of `last`. Numbers are compared faster than objects. */
  private readonly lastSlot: number;
  /** A bit for each field that it has. */
  private readonly set: readonly number[];
  /** The orders with one more field, as a chain. */
  private longer: FieldOrder | undefined = undefined;
  private readonly sibling: FieldOrder | undefined;
  private lastRun: { readonly fields: readonly Field[]; readonly order: FieldOrder } | undefined = undefined;
  private list: readonly Field[] | undefined = undefined;

  constructor(before?: FieldOrder, last?: Field) {
    this.before = before;
    this.last = last;
    this.lastSlot = last?.slot ?? -1;
    this.length = before === undefined ? 0 : before.length + 1;
    const set = before === undefined ? Array.from({ length: FIELD_SET_WORDS }, () => 0) : before.set.slice();
    if (last !== undefined) set[last.word] = (set[last.word] as number) | last.bit;
    this.set = set;
    this.sibling = before?.longer;
  }

  get fields(): readonly Field[] {
    this.list ??= this.listFields();
    return this.list;
  }

  followedBy(field: Field): FieldOrder {
    for (let order = this.longer; order !== undefined; order = order.sibling)
      if (order.lastSlot === field.slot) return order;
    this.longer = new FieldOrder(this, field);
    return this.longer;
  }

  followedByAll(fields: readonly Field[]): FieldOrder {
    if (this.lastRun?.fields !== fields) {
      this.lastRun = { fields, order: fields.reduce<FieldOrder>((order, field) => order.followedBy(field), this) };
    }
    return this.lastRun.order;
  }

  includes({ word, bit }: Field): boolean {
    return ((this.set[word] as number) & bit) !== 0;
  }

  lastIndexOf(field: Field): number {
    if (!this.includes(field)) return -1;
    const { lastSearch } = field;
    if (lastSearch.order !== this) {
      const { fields } = this;
      let index = fields.length - 1;
      while (index >= 0 && fields[index] !== field) index--;
      lastSearch.order = this;
      lastSearch.index = index;
    }
    return lastSearch.index;
  }

  private listFields(): Field[] {
    const fields: Field[] = [];
    for (let order: FieldOrder | undefined = this; order?.last; order = order.before) fields.push(order.last);
    return fields.reverse();
  }
}

let empty = new FieldOrder();

export function emptyOrder(): FieldOrder {
  if (count > MOST_ORDERS) {
    count = 0;
    empty = new FieldOrder();
  }
  return empty;
}
