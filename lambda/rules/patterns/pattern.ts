/**
 * Users' regular expressions, in RE2 syntax. A backtracker with a step budget answers for ordinary lines, several times
 * faster than re2js, whose linear-time engine takes over when the budget runs out. V8's own engine cannot be bounded:
 * its fallback flag is process-wide, misses quadratic loops, and does not cover `i` or counted repeats.
 */
import { RE2JS } from 're2js';
import { Backtracker } from './backtracker.ts';
import { linkProgram } from './program.ts';

/** The start and end of the match and then of each group, or -1. The next use of the pattern overwrites it. */
export type Bounds = ArrayLike<number>;

const MOST_INSTRUCTIONS = 5000;
const QUICK_STEPS_PER_CHARACTER = 24;
const QUICK_STEPS_FOR_ANY_TEXT = 2000;
/** Characters times instructions, which is the linear engine's worst case. This many take about half a second. */
const MOST_SLOW_STEPS = 30_000_000;

const UNSAFE_SYNTAX: readonly [RegExp, string][] = [
  [/`\(\?<?[=!]/, 'lookahead and lookbehind cannot run in linear time; match the text around the part in a group'],
  [/`\\(?:[1-9]|k)/, 'back-references cannot run in linear time'],
  [/`\(\?>|`[*+?}]\+`/, 'atomic groups and possessive repeats are not needed here; use plain ones'],
  [/invalid repeat count/, 'counted repeats may make at most 1000 copies'],
];

/** Literal text that every match holds, as re2js works it out. */
interface Prefilter {
  readonly type: number;
  readonly str: string;
  readonly subs: readonly Prefilter[];
}
const ALL_OF = 2;

export class Pattern {
  /** The number of each named group. */
  readonly groups: ReadonlyMap<string, number>;
  /** Text that every match holds. May be empty. */
  readonly literal: string;
  private readonly linear: RE2JS;
  private backtracker: Backtracker | undefined = undefined;
  private slowStepsLeft = 0;

  /** Throws the reason if the pattern is not valid or cannot be run safely. */
  constructor(source: string) {
    this.linear = compile(source);
    this.groups = new Map(Object.entries(this.linear.namedGroups()));
    const prefilter: Prefilter | null = this.linear.re2().prefilter;
    const required = prefilter?.type === ALL_OF ? prefilter.subs : [prefilter];
    this.literal = longest(required.map((part) => part?.str ?? ''));
  }

  test(text: string): boolean {
    return this.find(text) !== undefined;
  }

  /** The first match. Text too costly for both engines has none. */
  find(text: string): Bounds | undefined {
    if (!text.includes(this.literal)) return undefined;
    const found = this.search(this.refill(text), text, 0);
    return found === 'too costly' ? undefined : found;
  }

  /** Visits every match. Returns how far the text was searched, which is short of its end if that was too costly. */
  findAll(text: string, visit: (bounds: Bounds) => void): number {
    if (!text.includes(this.literal)) return text.length;
    // One budget for all the searches: each may read to the end of the text, which would be quadratic.
    const backtracker = this.refill(text);
    for (let from = 0; from < text.length;) {
      const found = this.search(backtracker, text, from);
      if (found === 'too costly') return from;
      if (!found) break;
      from = Math.max(found[1] as number, from + ((text.codePointAt(from) as number) > 0xffff ? 2 : 1));
      visit(found);
    }
    return text.length;
  }

  private refill(text: string): Backtracker {
    this.backtracker ??= new Backtracker(linkProgram(this.linear), this.linear.groupCount());
    this.backtracker.stepsLeft = QUICK_STEPS_FOR_ANY_TEXT + QUICK_STEPS_PER_CHARACTER * text.length;
    this.slowStepsLeft = MOST_SLOW_STEPS;
    return this.backtracker;
  }

  private search(backtracker: Backtracker, text: string, from: number): Bounds | undefined | 'too costly' {
    const outcome = backtracker.search(text, from);
    if (outcome !== 'gave up') return outcome === 'match' ? backtracker.bounds : undefined;
    this.slowStepsLeft -= (text.length - from) * this.linear.programSize();
    if (this.slowStepsLeft < 0) return 'too costly';
    const matcher = this.linear.matcher(text);
    if (!matcher.find(from)) return undefined;
    return backtracker.bounds.map((_, slot) => (slot % 2 ? matcher.end(slot >> 1) : matcher.start(slot >> 1)));
  }
}

function compile(source: string): RE2JS {
  let compiled: RE2JS;
  try {
    compiled = RE2JS.compile(source);
  } catch (error) {
    const cause = (error as Error).message.replace('error parsing regexp: ', '');
    throw new Error(UNSAFE_SYNTAX.find(([sign]) => sign.test(cause))?.[1] ?? cause, { cause: error });
  }
  if (compiled.programSize() <= MOST_INSTRUCTIONS) return compiled;
  throw new Error(
    `the pattern is too large to run safely (${compiled.programSize()} instructions, at most ${MOST_INSTRUCTIONS}); use + or * for long counted repeats`,
  );
}

export function groupText(text: string, bounds: Bounds, group: number): string | undefined {
  const start = bounds[2 * group] as number;
  return start < 0 ? undefined : text.slice(start, bounds[2 * group + 1]);
}

export function longest(texts: readonly string[]): string {
  return texts.reduce((best, text) => (text.length > best.length ? text : best), '');
}

export function escapeLiteral(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
