const COMPARISONS_PER_CHARACTER = 64;

/** Finds the places where any of many texts, each of three characters or more, may stand, in one pass. */
export class SpellingIndex {
  /** For each hash of three characters, the lengths of the spellings that start so. */
  private readonly lengths = new Map<number, Set<number>>();
  /** A bit for each of those hashes, cut short, which clears most places without a look-up. */
  private readonly starts: number[] = new Array(32).fill(0);

  constructor(spellings: readonly string[]) {
    for (const spelling of spellings) this.add(spelling);
  }

  add(spelling: string): void {
    const hash = hashAt(spelling, 0);
    this.lengths.getOrInsert(hash, new Set()).add(spelling.length);
    this.starts[(hash >>> 5) & 31] = (this.starts[(hash >>> 5) & 31] as number) | (1 << hash);
  }

  /** Returns how far the text was searched, which is short of its end if it was built to make that slow. */
  findCandidates(text: string, visit: (at: number, candidate: string) => void): number {
    let comparisonsLeft = COMPARISONS_PER_CHARACTER * (text.length + 1000);
    for (let at = 0; at + 3 <= text.length; at++) {
      const hash = hashAt(text, at);
      if (!((this.starts[(hash >>> 5) & 31] as number) & (1 << hash))) continue;
      for (const length of this.lengths.get(hash) ?? []) {
        const fits = at + length <= text.length;
        comparisonsLeft -= fits ? length : 1;
        if (comparisonsLeft < 0) return at;
        if (fits) visit(at, text.slice(at, at + length));
      }
    }
    return text.length;
  }
}

function hashAt(text: string, at: number): number {
  return (text.charCodeAt(at) * 961 + text.charCodeAt(at + 1) * 31 + text.charCodeAt(at + 2)) & 0xfffffff;
}
