import { type Key, keyOf } from './key.ts';
import type { Slab } from './slab.ts';

const CACHE_SIZE = 8192;
const LONGEST_CACHED = 128;

/** A key's bytes, quotes included. Knowing keys by these spares making a string of each name on each line. */
export class Spelling {
  readonly key: Key;
  readonly length: number;
  /** The key that came next last time. Lines of one log are alike, so it most likely does again. */
  follower: Spelling | undefined = undefined;
  /** Four bytes each, the last overlapping the one before. None if the key is too short or too long for that. */
  private readonly words: readonly number[];

  constructor(key: Key, length: number, words: readonly number[]) {
    this.key = key;
    this.length = length;
    this.words = words;
  }

  get isCached(): boolean {
    return this.words.length > 0;
  }

  /** It never reads far past the text's end, as the zero byte there differs from any key. */
  isAt({ view }: Slab, start: number): boolean {
    const { words } = this;
    const last = words.length - 1;
    for (let index = 0; index < last; index++)
      if (words[index] !== view.getInt32(start + index * 4, true)) return false;
    return last >= 0 && words[last] === view.getInt32(start + this.length - 4, true);
  }
}

const cache: (Spelling | undefined)[] = new Array(CACHE_SIZE).fill(undefined);

/** The spelling of the valid JSON string from `start` to `end`. */
export function findSpelling(slab: Slab, start: number, end: number): Spelling {
  const { bytes, view } = slab;
  const length = end - start;
  if (length < 4)
    return new Spelling(keyOf(length === 2 ? '' : String.fromCharCode(bytes[start + 1] as number)), length, []);
  const lastWordAt = end - 4;
  let hash = view.getInt32(lastWordAt, true);
  for (let at = start; at < lastWordAt; at += 4)
    hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) ^ view.getInt32(at, true);
  const place = (Math.imul(hash, 0x9e3779b1) >>> 16) % CACHE_SIZE;
  const cached = cache[place];
  if (cached?.isAt(slab, start)) return cached;

  const words: number[] = [];
  for (let at = start; at < end && length <= LONGEST_CACHED; at += 4)
    words.push(view.getInt32(Math.min(at, lastWordAt), true));
  const spelling = new Spelling(keyOf(JSON.parse(bytes.toString('utf8', start, end))), length, words);
  // A chain of followers would keep every key that was ever seen alive.
  if (cached) cached.follower = undefined;
  if (spelling.isCached) cache[place] = spelling;
  return spelling;
}
