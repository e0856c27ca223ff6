import { outlineOf, type Place } from './outline.ts';

/** What is known after some first characters. */
interface State {
  /** For each expression, where in its outline a text may have got to. Empty once it is ruled out, or sure to stay. */
  readonly places: readonly (readonly Place[])[];
  /** A bit for each expression whose outline has been passed to its end. */
  readonly passed: number;
}

const ASCII = 128;
/** Each is a bit of a positive 32-bit number. */
const MOST_EXPRESSIONS = 31;
/** At either bound, whatever has not been ruled out stays a candidate, so they cost only time. */
const MOST_CHARACTERS = 48;
const MOST_STATES = 1024;
/** A step that is not in the table. States are numbered from `FIRST` to leave it free. */
const UNKNOWN = 0;
const FIRST = 1;
/** Added to the number of a state from which running the candidates is cheaper than reading on. */
const SETTLED = MOST_STATES;

const END: Place = { next: [] };
const characterTests = new Map<string, RegExp>();

/**
 * Tells from the first characters of a text which of some anchored expressions may match it, so that the others need
 * not be run. It follows all their outlines at once, and remembers each step in a table.
 */
export class Shortlist {
  private readonly expressions: readonly RegExp[];
  private readonly states: State[] = [];
  private readonly numbers = new Map<string, number>();
  private readonly placeNumbers = new Map<Place, number>();
  /** For each state and character, the next state. */
  private readonly steps = new Uint16Array(MOST_STATES * ASCII);
  private readonly candidates = new Int32Array(MOST_STATES);

  constructor(expressions: readonly RegExp[]) {
    if (expressions.length > MOST_EXPRESSIONS)
      throw new Error('A shortlist has more expressions than a bit mask holds');
    this.expressions = expressions;
  }

  /** A bit for each expression that may match, the lowest for the first. */
  of(text: string): number {
    if (this.states.length === 0) this.start();
    const { steps } = this;
    const length = Math.min(text.length, MOST_CHARACTERS);
    let state = FIRST;
    for (let at = 0; at < length && state < SETTLED; at++) {
      const code = text.charCodeAt(at);
      const next = code < ASCII ? (steps[state * ASCII + code] as number) || this.learnStep(state, code) : UNKNOWN;
      if (next === UNKNOWN) break;
      state = next;
    }
    return this.candidates[state & ~SETTLED] as number;
  }

  matchesAny(text: string): boolean {
    for (let rest = this.of(text); rest !== 0; rest &= rest - 1) {
      if ((this.expressions[firstOf(rest)] as RegExp).test(text)) return true;
    }
    return false;
  }

  /** Left until the first text, since most processes never need most shortlists. */
  private start(): void {
    const starts = this.expressions.map((expression) => [outlineOf(expression, END)]);
    this.numberOf(starts, 0);
  }

  private learnStep(from: number, code: number): number {
    if (this.states.length + FIRST === MOST_STATES) return UNKNOWN;
    const { places, passed } = this.states[from - FIRST] as State;
    const character = String.fromCharCode(code);
    const reached = places.map((own) =>
      own.length === 0 ? own : own.filter((place) => takes(place, character)).flatMap(({ next }) => next),
    );
    const next = this.numberOf(reached, passed);
    this.steps[from * ASCII + code] = next;
    return next;
  }

  private numberOf(reached: readonly (readonly Place[])[], passedBefore: number): number {
    let passed = passedBefore;
    let open = 0;
    const places = reached.map((own, index) => {
      if (own.length === 0) return own;
      const ahead = placesAhead(own);
      if (ahead.includes(END)) passed |= 1 << index;
      else if (ahead.length > 0) open |= 1 << index;
      return open & (1 << index) ? ahead : [];
    });
    const placeNumbers = places.flat().map((place) => this.numberOfPlace(place));
    const name = `${passed} ${placeNumbers.sort()}`;
    let number = this.numbers.get(name);
    if (number === undefined) {
      number = FIRST + this.states.push({ places, passed }) - 1;
      this.candidates[number] = passed | open;
      const atMostOneIsOpen = (open & (open - 1)) === 0;
      if (atMostOneIsOpen) number += SETTLED;
      this.numbers.set(name, number);
    }
    return number;
  }

  private numberOfPlace(place: Place): number {
    return this.placeNumbers.getOrInsert(place, this.placeNumbers.size);
  }
}

/** The index of the first expression among a shortlist's candidates. `rest &= rest - 1` passes on to the next. */
export function firstOf(candidates: number): number {
  return 31 - Math.clz32(candidates & -candidates);
}

/** The places that can be reached without passing a character, and at which one must be passed or the outline ends. */
function placesAhead(from: readonly Place[]): Place[] {
  const seen = new Set(from);
  for (const place of seen) if (place.character === undefined) for (const next of place.next) seen.add(next);
  return [...seen].filter((place) => place.character !== undefined || place === END);
}

/** No character is taken for `$`, so an expression that waits there stays a candidate only if the text ends. */
function takes({ character: source = '' }: Place, character: string): boolean {
  if (source.length === 1 && source !== '.') return source === character && source !== '$';
  return characterTests.getOrInsertComputed(source, RegExp).test(character);
}
