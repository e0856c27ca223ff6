/**
 * Moving UTF-8 as doubles is the quickest copy that JavaScript has for short runs, and no eight bytes of valid UTF-8
 * spell NaN, whose bits might not survive. The caller makes room, and 16 bytes to spare.
 */

/** Writes pairs of words, from `first` on, until `at` to `end` is filled. Returns the index of the next word. */
export function moveWords(target: DataView, at: number, end: number, words: readonly number[], first: number): number {
  let to = at;
  let index = first;
  do {
    target.setFloat64(to, words[index] as number, true);
    target.setFloat64((to + 8) | 0, words[(index + 1) | 0] as number, true);
    index = (index + 2) | 0;
    to = (to + 16) | 0;
  } while (to < end);
  return index;
}

/** Copies `start` to `end`, which has eight readable bytes after it. */
export function moveBytes(target: DataView, at: number, source: DataView, start: number, end: number): void {
  const last = (end - 8) | 0;
  if (last < start) {
    target.setInt32(at, source.getInt32(start, true), true);
    target.setInt32((at + 4) | 0, source.getInt32((start + 4) | 0, true), true);
    return;
  }
  const shift = (at - start) | 0;
  target.setFloat64((last + shift) | 0, source.getFloat64(last, true), true);
  for (let from = start | 0; from < last; from = (from + 8) | 0) {
    target.setFloat64((from + shift) | 0, source.getFloat64(from, true), true);
  }
}
