/** The quick way to run a pattern. It counts its steps and gives up where a plain backtracker would stall. */
import {
  ASSERTION,
  CAPTURE,
  CHARACTER,
  CHOICE,
  END,
  LINE_END,
  LINE_START,
  NO_WORD_BOUNDARY,
  NOT_ASCII,
  type Step,
  TEXT_END,
  TEXT_START,
  WORD_BOUNDARY,
} from './program.ts';

export type Outcome = 'match' | 'none' | 'gave up';

const MOST_OPEN_CHOICES = 32_768;
const WORD_CHARACTERS = Uint8Array.from({ length: END + 1 }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));

// What to undo on a failure: a branch with its position, or a capture with its earlier value.
const undoSteps: Step[] = [];
const undoValues = new Int32Array(MOST_OPEN_CHOICES);

export class Backtracker {
  /** After a match, the start and end of each group, or -1. */
  readonly bounds: Int32Array;
  /** The caller sets it; searches use it up. */
  stepsLeft = 0;
  private readonly first: Step;

  constructor(first: Step, groupCount: number) {
    this.first = first;
    this.bounds = new Int32Array(2 * groupCount + 2);
  }

  search(text: string, from: number): Outcome {
    const { op, argument, viable } = this.first;
    const lastStart = op === ASSERTION && argument & TEXT_START ? 0 : text.length;
    for (let slot = 0; slot < this.bounds.length; slot++) this.bounds[slot] = -1;
    for (let start = from; start <= lastStart; start++) {
      const code = codeAt(text, start);
      if (!viable[code]) continue;
      const outcome = this.matchAt(text, start);
      if (outcome !== 'none') return outcome;
      if (code === NOT_ASCII && (text.codePointAt(start) as number) > 0xffff) start++;
    }
    return 'none';
  }

  private matchAt(text: string, start: number): Outcome {
    const { bounds } = this;
    let { stepsLeft } = this;
    let step = this.first;
    let at = start;
    let open = 0;
    while (--stepsLeft > 0 && open < MOST_OPEN_CHOICES) {
      let code = codeAt(text, at);
      let goesOn = true;
      if (step.op === CHARACTER) {
        if (code === NOT_ASCII) {
          code = text.codePointAt(at) as number;
          goesOn = step.accepts(code);
        } else goesOn = step.viable[code] === 1;
        at += code > 0xffff ? 2 : 1;
      } else if (step.op === CHOICE) {
        const { passes } = step;
        if (passes) for (; passes[code]; stepsLeft--) code = codeAt(text, ++at);
        if (!step.next.viable[code]) {
          step = step.otherwise;
          continue;
        }
        if (step.otherwise.viable[code]) {
          undoSteps[open] = step;
          undoValues[open++] = at;
        }
      } else if (step.op === CAPTURE) {
        undoSteps[open] = step;
        undoValues[open++] = bounds[step.argument] as number;
        bounds[step.argument] = at;
      } else if (step.op === ASSERTION) {
        goesOn = (step.argument & ~conditionsAt(text, at)) === 0;
      } else {
        bounds[0] = start;
        bounds[1] = at;
        this.stepsLeft = stepsLeft;
        return 'match';
      }

      if (goesOn) step = step.next;
      else {
        do {
          if (open === 0) {
            this.stepsLeft = stepsLeft;
            return 'none';
          }
          step = undoSteps[--open] as Step;
          at = undoValues[open] as number;
          if (step.op === CAPTURE) bounds[step.argument] = at;
        } while (step.op === CAPTURE);
        step = step.otherwise;
      }
    }
    this.stepsLeft = 0;
    return 'gave up';
  }
}

function codeAt(text: string, at: number): number {
  if (at >= text.length) return END;
  const code = text.charCodeAt(at);
  return Math.min(code, NOT_ASCII);
}

function conditionsAt(text: string, at: number): number {
  const before = at === 0 ? END : codeAt(text, at - 1);
  const after = codeAt(text, at);
  let conditions = WORD_CHARACTERS[before] === WORD_CHARACTERS[after] ? NO_WORD_BOUNDARY : WORD_BOUNDARY;
  if (before === END) conditions |= TEXT_START | LINE_START;
  else if (before === 0x0a) conditions |= LINE_START;
  if (after === END) conditions |= TEXT_END | LINE_END;
  else if (after === 0x0a) conditions |= LINE_END;
  return conditions;
}
