import { TAGS } from '../../events/core-fields.ts';
import type { FieldValue, LogEvent } from '../../events/event.ts';
import { definedFields, type Field, findField } from '../../events/field.ts';
import { OrderPlans } from '../../events/order-plans.ts';
import { type Key, keyOf, memoizeByKey } from '../../json/key.ts';
import { JsonNode } from '../../json/node.ts';
import { chooseGuards, type Requirement, ValueIndex } from './value-index.ts';

/** A place in the tree of the paths that rules test. */
class Branch {
  readonly children = new Map<string, Branch>();
  values: ValueIndex | undefined = undefined;
}

/** Where a key last led, since the next event nearly always has the same key in the same place. */
interface LastStep {
  from: Branch | undefined;
  to: Branch | undefined;
  /** The tested paths that a dotted key goes through, and so shows to exist. */
  passed: readonly ValueIndex[] | undefined;
}

const lastStepOf = memoizeByKey((): LastStep => ({ from: undefined, to: undefined, passed: undefined }));

/** Finds the few rules whose conditions an event may meet, in one pass over the fields that it has. */
export class EventIndex {
  /** The rules that no field's value can rule out. */
  readonly unguarded: number[] = [];
  private readonly bySlot: (ValueIndex | undefined)[] = definedFields().map(() => undefined);
  private readonly plans = new OrderPlans((order) => ({ order, tested: this.testedAmong(order.fields) }));
  private readonly root = new Branch();
  private readonly app: Branch | undefined;
  private readonly testsOtherTrees: boolean;
  private testsDefinedFields = false;

  constructor(rules: readonly { readonly index: number; readonly conditions: readonly Requirement[] }[]) {
    const guards = chooseGuards(rules.map(({ conditions }) => conditions));
    for (const [at, { index: rule }] of rules.entries()) {
      const guard = guards[at];
      if (guard === undefined) this.unguarded.push(rule);
      else for (const hint of guard.hints) this.indexFor(guard.subject).add(hint, rule);
    }
    this.app = this.root.children.get('app');
    this.testsOtherTrees = this.root.children.size > (this.app !== undefined ? 1 : 0);
  }

  /** Adds the candidates, other than `unguarded`, to `found`. */
  collect(event: LogEvent, found: Set<number>): void {
    if (this.testsDefinedFields === true) this.collectDefined(event, found);
    if (this.app !== undefined && event.dataPath === 'app' && event.data !== undefined)
      collectNode(event.data, this.app, found);
    if (this.app !== undefined && event.app !== undefined) collectNode(event.app, this.app, found);
    if (!this.testsOtherTrees) return;
    if (event.data !== undefined && event.dataPath !== 'app') this.collectTree(event.data, event.dataPath, found);
    if (event.labels !== undefined) this.collectTree(event.labels, 'labels', found);
  }

  private collectDefined(event: LogEvent, found: Set<number>): void {
    const { order, values, tags, misfits } = event;
    const { bySlot } = this;
    for (const { at, index } of this.plans.of(order).tested) {
      const stored = values[at];
      if (!(stored instanceof JsonNode && index.rulesOut(stored))) collectValue(index, event.valueAt(at), found);
    }
    if (tags !== undefined) collectValue(bySlot[TAGS.slot], tags, found);
    if (misfits === undefined) return;
    for (const { path, value } of misfits) collectValue(bySlot[findField(path)?.slot ?? TAGS.slot], value, found);
  }

  private testedAmong(fields: readonly Field[]): { at: number; index: ValueIndex }[] {
    return fields.flatMap(({ slot }, at) => {
      const index = this.bySlot[slot];
      return index === undefined ? [] : [{ at, index }];
    });
  }

  private collectTree(tree: JsonNode, path: string, found: Set<number>): void {
    const branch = stepFrom(this.root, keyOf(path)).to;
    if (branch !== undefined) collectNode(tree, branch, found);
  }

  private indexFor(path: string): ValueIndex {
    const field = findField(path);
    if (field !== undefined) {
      this.testsDefinedFields = true;
      const values = this.bySlot[field.slot] ?? new ValueIndex();
      this.bySlot[field.slot] = values;
      return values;
    }
    let branch = this.root;
    for (const name of path.split('.')) branch = branch.children.getOrInsertComputed(name, () => new Branch());
    branch.values ??= new ValueIndex();
    return branch.values;
  }
}

function collectValue(index: ValueIndex | undefined, value: FieldValue | undefined, found: Set<number>): void {
  if (Array.isArray(value)) for (const item of value) index?.collect(item, found);
  else index?.collect(value, found);
}

function collectNode(node: JsonNode, branch: Branch, found: Set<number>): void {
  branch.values?.collect(node.value, found);
  for (let child = node.first; child !== undefined; child = child.next) {
    if (node.kind === 'array') collectNode(child, branch, found);
    else {
      const { to, passed } = stepFrom(branch, child.key);
      if (passed !== undefined) for (const index of passed) index.collect(undefined, found);
      if (to !== undefined) collectNode(child, to, found);
    }
  }
}

function stepFrom(from: Branch, key: Key): LastStep {
  const step = lastStepOf(key);
  if (step.from === from) return step;
  step.from = from;
  step.to = from.children.get(key.name);
  step.passed = undefined;
  if (!key.name.includes('.')) return step;
  let branch: Branch | undefined = from;
  for (const name of key.name.split('.')) {
    if (branch?.values !== undefined) step.passed = [...(step.passed ?? []), branch.values];
    branch = branch?.children.get(name);
  }
  step.to = branch;
  return step;
}
