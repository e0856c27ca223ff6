const QUOTE = 0x22;
const BACKSLASH = 0x5c;

/**
 * The offset of the first byte from `at` on that a JSON string cannot hold as it is: a quote, a backslash or a control
 * character. The caller makes sure that there is one, with three readable bytes after it.
 */
export function findSpecialByte(view: DataView, at: number): number {
  // Four bytes a step: each term sets the top bit of a byte that is below 0x20 or equal to the character.
  for (let offset = at; ; offset += 4) {
    const word = view.getInt32(offset, true);
    const found =
      ((word - 0x20202020) |
        ((word ^ (QUOTE * 0x01010101)) - 0x01010101) |
        ((word ^ (BACKSLASH * 0x01010101)) - 0x01010101)) &
      ~word &
      0x80808080;
    if (found !== 0) return offset + ((31 - Math.clz32(found & -found)) >> 3);
  }
}
