/**
 * The instructions that re2js compiles a pattern to, with tables that let a backtracker skip what cannot match.
 * They are not part of its documented API, so its version is pinned and a property test compares the two engines.
 */
import type { RE2JS } from 're2js';

export const CHOICE = 1;
export const CAPTURE = 3;
export const ASSERTION = 4;
export const MATCH = 6;
export const CHARACTER = 8;
const FAIL = 5;
const NO_OP = 7;
const ANY_CHARACTER = 10;
const ANY_BUT_LINE_FEED = 11;

export const LINE_START = 1;
export const LINE_END = 2;
export const TEXT_START = 4;
export const TEXT_END = 8;
export const WORD_BOUNDARY = 16;
export const NO_WORD_BOUNDARY = 32;

/** Tables have an entry for each ASCII character, and these two. */
export const NOT_ASCII = 128;
export const END = 129;
const LINE_FEED = 0x0a;
const NOTHING = new Uint8Array(END + 1);
const ANYTHING = new Uint8Array(END + 1).fill(1);

interface Instruction {
  readonly op: number;
  readonly out: number;
  readonly arg: number;
  matchRune(codePoint: number): boolean;
}

export class Step {
  readonly op: number;
  /** The slot of a capture, or the conditions of an assertion. */
  readonly argument: number;
  next: Step = this;
  /** The second branch of a choice. */
  otherwise: Step = this;
  /** The characters at which going on from here can lead to a match. */
  viable: Uint8Array = ANYTHING;
  /** For a choice that repeats one character: those that it can pass without leaving anything to come back to. */
  passes: Uint8Array | undefined = undefined;
  private readonly instruction: Instruction;

  constructor(instruction: Instruction) {
    this.instruction = instruction;
    this.op = instruction.op === FAIL ? CHARACTER : Math.min(instruction.op, CHARACTER);
    this.argument = instruction.arg;
  }

  accepts(codePoint: number): boolean {
    const { op } = this.instruction;
    if (op === ANY_BUT_LINE_FEED) return codePoint !== LINE_FEED;
    return op === ANY_CHARACTER || (op !== FAIL && this.instruction.matchRune(codePoint));
  }
}

/** Returns the first step. */
export function linkProgram(compiled: RE2JS): Step {
  const { inst: instructions, start }: { inst: Instruction[]; start: number } = compiled.re2().prog;
  const steps = new Map<number, Step>();
  const stepAt = (place: number): Step => {
    const instruction = instructions[place] as Instruction;
    if (instruction.op === NO_OP) return stepAt(instruction.out);
    return steps.getOrInsertComputed(place, () => new Step(instruction));
  };
  const first = stepAt(start);
  // The loop also visits the steps that it adds.
  for (const [place, step] of steps) {
    const { out, arg } = instructions[place] as Instruction;
    step.next = stepAt(out);
    if (step.op === CHOICE) step.otherwise = stepAt(arg);
  }
  const seen = new Set<Step>();
  for (const step of steps.values()) findViable(step, seen);
  for (const step of steps.values()) if (step.op === CHOICE) step.passes = findPasses(step);
  return first;
}

/** A loop that consumes nothing meets a step whose table is still `ANYTHING`, which errs on the safe side. */
function findViable(step: Step, seen: Set<Step>): Uint8Array {
  if (seen.has(step) || step.op === MATCH) return step.viable;
  seen.add(step);
  const table = NOTHING.slice();
  if (step.op === CHARACTER) {
    for (let code = 0; code < NOT_ASCII; code++) if (step.accepts(code)) table[code] = 1;
    table[NOT_ASCII] = 1;
  } else if (step.op === ASSERTION && step.argument & (TEXT_END | LINE_END)) {
    table[END] = table[LINE_FEED] = 1;
  } else {
    const first = findViable(step.next, seen);
    const second = step.op === CHOICE ? findViable(step.otherwise, seen) : NOTHING;
    for (let code = 0; code <= END; code++) table[code] = (first[code] as number) | (second[code] as number);
  }
  step.viable = table;
  return table;
}

function findPasses(choice: Step): Uint8Array | undefined {
  const repeats = (step: Step): boolean => step.op === CHARACTER && step.next === choice;
  const greedy = repeats(choice.next);
  if (!greedy && !repeats(choice.otherwise)) return undefined;
  const [body, exit] = greedy ? [choice.next, choice.otherwise] : [choice.otherwise, choice.next];
  const stops = greedy && cannotFail(exit) ? NOTHING : exit.viable;
  return body.viable.map((accepted, code) => (code < NOT_ASCII && !stops[code] ? accepted : 0));
}

function cannotFail(step: Step): boolean {
  return step.op === MATCH || (step.op === CAPTURE && cannotFail(step.next));
}
