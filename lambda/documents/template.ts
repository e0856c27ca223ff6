import { DATASET, ENVIRONMENT, PROJECT, SOURCE_FIELDS } from '../events/core-fields.ts';
import type { StoredValue } from '../events/event.ts';
import type { Field } from '../events/field.ts';
import { type ByteWriter, fragment, NOTHING } from '../json/byte-writer.ts';
import { moveBytes, moveWords } from '../json/moves.ts';
import type { JsonNode, Scalar } from '../json/node.ts';
import { escaped } from '../json/quote.ts';
import type { Slab } from '../json/slab.ts';
import type { Source } from '../records/source.ts';
import { inDocumentOrder, type Part, punctuate } from './nesting.ts';

type Values = readonly (StoredValue | undefined)[];

const QUOTE = 0x22;
const COMMA = 0x2c;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;

const TRUE = fragment('true');
const FALSE = fragment('false');

const STRING = 0;
const DATE = 1;
/** A number, a boolean or members, which need no quotes. */
const BARE = 2;
/** A string that is the same for a whole source, and so is part of the text around the other values. */
const CONSTANT = 3;
const LIST = 4;
const DATE_LIST = 5;
const KIND_BITS = 3;
const NO_BLANK = -1;

const CONSTANT_FIELDS: ReadonlySet<Field> = new Set([...SOURCE_FIELDS, PROJECT, ENVIRONMENT, DATASET]);

interface Constant {
  /** Which of the event's values it is. */
  readonly index: number;
  /** The punctuation and names that come before it. */
  readonly before: string;
  value: string;
}

/** A place for a value, and the text that follows up to the next. The first has text only. */
class Blank {
  /** Which of the event's values fills it. */
  readonly index: number;
  readonly kind: number;
  after = NOTHING;
  /** What `after` is made of. */
  readonly constants: Constant[] = [];
  private ending = '';

  constructor(index: number, part?: Part) {
    this.index = index;
    this.kind = part === undefined ? BARE : kindOf(part);
  }

  endWith(ending: string): void {
    this.ending = ending;
    this.join();
  }

  /** Returns whether `after` has changed. */
  takeConstants(values: Values): boolean {
    let changed = false;
    for (const constant of this.constants) {
      const value = values[constant.index] as string;
      changed ||= constant.value !== value;
      // Even an equal string is taken, so that the source's other events need not compare it letter by letter.
      constant.value = value;
    }
    if (changed) this.join();
    return changed;
  }

  private join(): void {
    let text = '';
    for (const { before, value } of this.constants) text += before + escaped(value);
    this.after = fragment(text + this.ending);
  }
}

/** The nested JSON for events that have one sequence of fields, with blanks for the values. */
export class Template {
  private readonly blanks = [new Blank(-1)];
  private readonly constants: readonly Constant[];
  /**
   * What `write` needs, in flat lists, since following a chain of objects is slow: the length of each text, then the
   * index and kind of the blank after it.
   */
  private readonly steps: number[] = [];
  private words: number[] = [];
  private source: Source | undefined = undefined;

  constructor(parts: readonly Part[]) {
    let open: readonly string[] | undefined;
    let quote = '';
    let blank = this.blanks[0] as Blank;
    for (const { index, part, parents, name } of inDocumentOrder(parts)) {
      const kind = kindOf(part);
      const nextQuote = kind === BARE || kind >= LIST ? '' : '"';
      const before = quote + punctuate(open, parents, name) + nextQuote;
      if (kind === CONSTANT) blank.constants.push({ index, before, value: '' });
      else {
        blank.endWith(before);
        blank = new Blank(index, part);
        this.blanks.push(blank);
      }
      open = parents;
      quote = nextQuote;
    }
    blank.endWith(open ? `${quote}${'}'.repeat(open.length + 1)}\n` : '{}\n');
    this.constants = this.blanks.flatMap(({ constants }) => constants);
    for (const { index, kind } of this.blanks.slice(1)) this.steps.push(0, (index << KIND_BITS) | kind);
    this.steps.push(0, NO_BLANK);
    this.layOut();
  }

  /** `values` has one entry for each of the template's parts. */
  write(out: ByteWriter, values: Values, source: Source | undefined): void {
    if (source !== this.source || !this.hasConstants(values)) this.takeConstants(values, source);
    const { steps, words } = this;
    const textBytes = words.length * Float64Array.BYTES_PER_ELEMENT;
    // The writer's state is kept in variables for as long as only bytes are moved.
    let limit = out.reserve(textBytes) - textBytes;
    let { view, length: at } = out;
    for (let step = 0, wordAt = 0; ; step += 2) {
      const textEnd = (at + (steps[step] as number)) | 0;
      const blank = steps[step + 1] as number;
      wordAt = moveWords(view, at, textEnd, words, wordAt);
      at = textEnd;
      if (blank === NO_BLANK) break;
      const value = values[blank >> KIND_BITS];
      const kind = blank & ((1 << KIND_BITS) - 1);
      if (kind === STRING && typeof value !== 'string') {
        const { slab, start, end } = value as JsonNode;
        const valueEnd = (at + end - start) | 0;
        if (slab !== undefined && valueEnd <= limit) {
          moveBytes(view, at, slab.view, start, end);
          at = valueEnd;
          continue;
        }
      }
      out.length = at;
      writeValue(out, value as StoredValue, kind);
      limit = out.reserve(textBytes) - textBytes;
      ({ view, length: at } = out);
    }
    out.length = at;
  }

  private hasConstants(values: Values): boolean {
    const { constants } = this;
    for (let at = 0; at < constants.length; at++) {
      const { index, value } = constants[at] as Constant;
      if (values[index] !== value) return false;
    }
    return true;
  }

  private takeConstants(values: Values, source: Source | undefined): void {
    this.source = source;
    let changed = false;
    for (const blank of this.blanks) if (blank.takeConstants(values)) changed = true;
    if (changed) this.layOut();
  }

  private layOut(): void {
    const { blanks, steps, words } = this;
    let wordAt = 0;
    for (let at = 0; at < blanks.length; at++) {
      const { after } = blanks[at] as Blank;
      steps[2 * at] = after[0] | 0;
      for (let word = 1; word < after.length; word++) words[wordAt++] = after[word] as number;
    }
  }
}

function writeValue(out: ByteWriter, value: StoredValue, kind: number): void {
  if (kind >= LIST) writeList(out, value as Scalar[], kind === DATE_LIST);
  else if (kind === DATE && typeof value === 'number') out.date(value);
  else if (typeof value === 'number') out.number(value);
  else if (typeof value === 'string') out.text(value);
  else if (value === true || value === false) out.fragment(value ? TRUE : FALSE);
  else {
    const { slab, start, end } = value as JsonNode;
    out.copy((slab as Slab).view, start, end);
  }
}

function writeList(out: ByteWriter, list: readonly Scalar[], ofDates: boolean): void {
  out.byte(OPEN_BRACKET);
  for (let at = 0; at < list.length; at++) {
    const item = list[at] as Scalar;
    const isQuoted = ofDates || typeof item === 'string';
    if (at > 0) out.byte(COMMA);
    if (isQuoted) out.byte(QUOTE);
    if (ofDates) out.date(item as number);
    else out.text(String(item));
    if (isQuoted) out.byte(QUOTE);
  }
  out.byte(CLOSE_BRACKET);
}

function kindOf(part: Part): number {
  if (part.form === 'members') return BARE;
  const { type } = part.field;
  if (part.form === 'list') return type === 'date' ? DATE_LIST : LIST;
  if (type === 'long' || type === 'double' || type === 'boolean') return BARE;
  if (type === 'date') return DATE;
  return CONSTANT_FIELDS.has(part.field) ? CONSTANT : STRING;
}
