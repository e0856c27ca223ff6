import { convert } from '../../events/field.ts';
import type { JsonNode, Scalar } from '../../json/node.ts';
import { escapeLiteral } from '../patterns/pattern.ts';
import { LiteralSieve } from './literal-sieve.ts';

/** Something that a value must satisfy to pass a test, and that is quick to look up. `contains: ''` says nothing. */
export type Hint =
  | { readonly equals: string }
  | { readonly contains: string }
  | { readonly atLeast: number }
  | { readonly atMost: number };

/** Of many tests of one value, finds the few that it may pass, at a cost that hardly grows with their number. */
export class ValueIndex {
  private readonly byText = new Map<string, number[]>();
  private readonly byLiteral = new Map<string, number[]>();
  private readonly sieve = new LiteralSieve();
  private readonly always: number[] = [];
  private readonly ranged: number[] = [];
  private lowestFloor = Number.POSITIVE_INFINITY;
  private highestCeiling = Number.NEGATIVE_INFINITY;
  private hasLiterals = false;
  private anyLiteral: RegExp | undefined = undefined;
  /** A bit for each length in `byText`, which spares hashing most values. */
  private lengths = 0;

  add(hint: Hint, test: number): void {
    if ('equals' in hint) {
      this.byText.getOrInsert(hint.equals, []).push(test);
      this.sieve.add(hint.equals);
      this.lengths |= 1 << hint.equals.length;
    } else if ('contains' in hint) {
      this.sieve.add(hint.contains);
      if (hint.contains === '') this.always.push(test);
      else this.byLiteral.getOrInsert(hint.contains, []).push(test);
      this.hasLiterals = this.byLiteral.size > 0;
      this.anyLiteral = undefined;
    } else {
      this.ranged.push(test);
      if ('atLeast' in hint) this.lowestFloor = Math.min(this.lowestFloor, hint.atLeast);
      else this.highestCeiling = Math.max(this.highestCeiling, hint.atMost);
    }
  }

  /** Whether `collect` would surely find nothing for the node's value, which then need not be decoded. */
  rulesOut({ kind, slab, start, end }: JsonNode): boolean {
    if (this.ranged.length > 0 || slab === undefined || slab.hasEscapes || kind !== 'string') return false;
    return !this.sieve.mayHoldOne(slab.view, start, end);
  }

  /** Adds to `found` the tests that the value may pass. */
  collect(value: Scalar | undefined, found: Set<number>): void {
    if (this.always.length > 0) addAll(found, this.always);
    if (value === undefined) return;
    if (this.ranged.length > 0) {
      const number = typeof value === 'number' ? value : (convert('double', value) as number);
      if (number >= this.lowestFloor || number <= this.highestCeiling) addAll(found, this.ranged);
    }
    if (this.lengths === 0 && !this.hasLiterals) return;
    const text = typeof value === 'string' ? value : String(value);
    if (this.lengths & (1 << text.length)) addAll(found, this.byText.get(text));
    if (!this.hasLiterals) return;
    // Literals alone cannot make V8's engine backtrack far, and it searches for all of them in one pass.
    this.anyLiteral ??= new RegExp([...this.byLiteral.keys()].map(escapeLiteral).join('|'));
    if (!this.anyLiteral.test(text)) return;
    for (const [literal, tests] of this.byLiteral) if (text.includes(literal)) addAll(found, tests);
  }
}

function addAll(found: Set<number>, tests: readonly number[] | undefined): void {
  if (tests) for (const test of tests) found.add(test);
}

/** One of the things that a rule requires. It holds only if one of the hints does. */
export interface Requirement {
  readonly hints: readonly Hint[];
  /** What the hints are about. */
  readonly subject: string;
}

/** For each rule, the requirement that best tells it from the other rules. One without hints is never chosen. */
export function chooseGuards<T extends Requirement>(rules: readonly (readonly T[])[]): (T | undefined)[] {
  const nameOf = (subject: string, hint: Hint): string => JSON.stringify([subject, hint]);
  const uses = new Map<string, number>();
  for (const { subject, hints } of rules.flat()) {
    for (const hint of hints) uses.set(nameOf(subject, hint), (uses.get(nameOf(subject, hint)) ?? 0) + 1);
  }
  const costOf = ({ subject, hints }: T): number =>
    Math.max(...hints.map((hint) => (uses.get(nameOf(subject, hint)) as number) + vagueness(hint)));
  return rules.map((all) => all.filter(({ hints }) => hints.length > 0).sort((a, b) => costOf(a) - costOf(b))[0]);
}

function vagueness(hint: Hint): number {
  if ('equals' in hint) return 0;
  return 'contains' in hint && hint.contains !== '' ? 0.5 : 3;
}
