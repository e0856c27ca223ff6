import type { Field } from '../events/field.ts';
import { type Fragment, fragment } from './byte-writer.ts';

/** A place in the document: a defined field, or the spot in an object where free-form members go. */
export class Slot {
  readonly path: string;
  readonly field: Field | undefined;
  /** The objects around it, outermost first. */
  readonly parents: readonly string[];
  readonly name: string | undefined;
  rank = 0;
  /** What to write to get here, by the rank of the slot written before. */
  entries: (Fragment | undefined)[] = [];
  readonly documentEnd: Fragment;

  constructor(path: string, field: Field | undefined) {
    const names = path.split('.');
    this.path = path;
    this.field = field;
    this.name = field && names.pop();
    this.parents = names;
    this.documentEnd = fragment(`${'}'.repeat(names.length + 1)}\n`);
  }
}

const FIRST = ['@timestamp', 'message', 'log', 'service', 'event'];
/** These two are known only once everything else has been written. */
const LAST = ['overflow', 'tags'];

/** The order of a document's parts, and the punctuation that nests them. */
export class Outline {
  slots: Slot[] = [];
  private readonly fieldSlots: Slot[] = [];
  private readonly treeSlots = new Map<string, Slot>();

  constructor(fields: readonly Field[]) {
    for (const field of fields) this.fieldSlots[field.slot] = new Slot(field.path, field);
    this.rank();
  }

  slotOf(field: Field): Slot {
    return this.fieldSlots[field.slot] as Slot;
  }

  /** The first call for a path changes the ranks. */
  slotUnder(path: string): Slot {
    let slot = this.treeSlots.get(path);
    if (!slot) {
      slot = new Slot(path, undefined);
      this.treeSlots.set(path, slot);
      this.rank();
    }
    return slot;
  }

  /** Closes and opens objects to get from one slot to the next, and writes the latter's name. */
  entry(previous: Slot | undefined, slot: Slot): Fragment {
    const index = previous ? previous.rank + 1 : 0;
    if (slot.entries.length === 0) slot.entries = new Array(slot.rank + 1).fill(undefined);
    slot.entries[index] ??= fragment(punctuate(previous, slot));
    return slot.entries[index];
  }

  private rank(): void {
    const keyed = [...this.fieldSlots, ...this.treeSlots.values()].map((slot) => ({ slot, key: sortKey(slot) }));
    this.slots = keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ slot }) => slot);
    for (const [rank, slot] of this.slots.entries()) {
      slot.rank = rank;
      slot.entries = [];
    }
  }
}

function sortKey({ parents, name = '\uffff' }: Slot): string {
  const top = parents[0] ?? name;
  const group = FIRST.includes(top) ? FIRST.indexOf(top) : FIRST.length + 1 + LAST.indexOf(top);
  return [group, ...parents, name].join('\0');
}

function punctuate(previous: Slot | undefined, slot: Slot): string {
  const open = previous?.parents ?? [];
  let shared = 0;
  while (shared < open.length && open[shared] === slot.parents[shared]) shared++;
  const openings = slot.parents.slice(shared).map((name) => `${JSON.stringify(name)}:{`);
  const label = slot.name === undefined ? '' : `${JSON.stringify(slot.name)}:`;
  return `${'}'.repeat(open.length - shared)}${previous ? ',' : '{'}${openings.join('')}${label}`;
}
