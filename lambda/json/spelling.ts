import { type Key, keyOf } from './key.ts';
import { Literal } from './literal.ts';
import { markSpecialBytes } from './scan.ts';
import type { Slab } from './slab.ts';

const CACHE_SIZE = 8192;
/** The places that a spelling may take. With one, two common keys that share it would be learnt again and again. */
const WAYS = 4;
const LONGEST_CACHED = 128;

/** A key as it is written, from its first quote to its colon. This spares making a string of each name on each line. */
export class Spelling extends Literal {
  readonly key: Key;
  /** The key that came next last time. Lines of one log are alike, so it most likely does again. */
  next: Spelling | undefined = undefined;
  /** Likewise the first key inside its value. */
  inner: Spelling | undefined = undefined;

  constructor(key: Key, text: string | Buffer) {
    super(text);
    this.key = key;
  }

  get isCached(): boolean {
    return this.length <= LONGEST_CACHED;
  }
}

const cache: (Spelling | undefined)[] = new Array(CACHE_SIZE).fill(undefined);
let displacements = 0;

/** The spelling of the key that starts here, if it has been met before. */
export function recallSpelling({ view }: Slab, start: number): Spelling | undefined {
  const place = placeOf(view, start);
  for (let way = 0; way < WAYS; way++) {
    const cached = cache[place ^ way];
    if (cached === undefined || cached.isAt(view, start)) return cached;
  }
  return undefined;
}

/** A spelling for the valid JSON string from `start` to `nameEnd`, whose colon ends at `end`. */
export function learnSpelling({ bytes, view }: Slab, start: number, nameEnd: number, end: number): Spelling {
  const key = keyOf(JSON.parse(bytes.toString('utf8', start, nameEnd)));
  const spelling = new Spelling(key, bytes.subarray(start, end));
  if (!spelling.isCached) return spelling;
  const first = placeOf(view, start);
  let way = 0;
  while (way < WAYS && cache[first ^ way] !== undefined) way++;
  const place = first ^ (way < WAYS ? way : displacements++ % WAYS);
  const displaced = cache[place];
  // A chain of spellings would keep every key that was ever seen alive.
  if (displaced !== undefined) displaced.next = displaced.inner = undefined;
  cache[place] = spelling;
  return spelling;
}

/** Hashes a name while looking for its end, which is the first byte that a plain string cannot hold. */
function placeOf(view: DataView, start: number): number {
  for (let at = start + 1, hash = 0; ; at += 4) {
    const word = view.getInt32(at, true);
    const marks = markSpecialBytes(word);
    const bitsBeforeEnd = ((marks & -marks) - 1) | 0;
    hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) ^ (word & bitsBeforeEnd);
    if (marks !== 0) return (Math.imul(hash, 0x9e3779b1) >>> 16) % CACHE_SIZE;
  }
}
