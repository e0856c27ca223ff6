const BACKSLASH = 0x5c;

/**
 * The offset of the first byte from `at` on that a JSON string cannot hold as it is: a quote, a backslash or a control
 * character. The caller makes sure that there is one, with three readable bytes after it.
 */
export function findSpecialByte(view: DataView, at: number): number {
  for (let offset = at; ; offset += 4) {
    const marks = markSpecialBytes(view.getInt32(offset, true));
    if (marks !== 0) return offset + firstMarked(marks);
  }
}

/** Sets the top bit of the first special byte among four, and maybe those of later ones. */
export function markSpecialBytes(word: number): number {
  return borrowsAtSpecialBytes(word) & ~word & 0x80808080;
}

/** Likewise, and takes a byte that is not ASCII for special too. */
export function markSpecialOrHighBytes(word: number): number {
  return (borrowsAtSpecialBytes(word) | word) & 0x80808080;
}

function borrowsAtSpecialBytes(word: number): number {
  // Flipping one bit puts the quote just below the space, so that one subtraction finds it and the control characters.
  return ((word ^ 0x02020202) - 0x21212121) | ((word ^ (BACKSLASH * 0x01010101)) - 0x01010101);
}

/** The offset of the first such byte from `start` on, or else `end`, which has three readable bytes after it. */
export function findByte(view: DataView, byte: number, start: number, end: number): number {
  const fourTimes = Math.imul(byte, 0x01010101);
  for (let at = start; at < end; at += 4) {
    const word = view.getInt32(at, true) ^ fourTimes;
    const marks = (word - 0x01010101) & ~word & 0x80808080;
    if (marks !== 0) return Math.min(end, at + firstMarked(marks));
  }
  return end;
}

/** Which of four bytes is the first with its top bit set. */
export function firstMarked(marks: number): number {
  return (31 - Math.clz32(marks & -marks)) >> 3;
}
