import { isPlaceholder } from './credential-names.ts';
import type { Policy } from './policy.ts';
import { spellingsOf } from './spellings.ts';

export interface Secret {
  /** As it was found. */
  readonly value: string;
  readonly policy: Policy;
}

/** A shorter value, or a number like a status code, turns up by chance, and replacing it everywhere would garble the event. */
const SHORTEST_SOUGHT = 3;
/** From this length on, a value is taken for a copy even inside a longer word. */
export const SHORTEST_TELLING = 8;
const SHORTEST_PART = 16;
const COMPARISONS_PER_CHARACTER = 64;
const WORD_CHARACTER = /[\p{L}\d]/u;
/** The token of `Bearer token`, and each value of `a=1; b=2`. */
const PART = /(?<=^[A-Za-z]{3,9} )\S+$|(?<==)[^\s;,"=]+=*/g;
const HAS_PARTS = /[ =]./;

/** The secrets found in one event, so that their other copies can be found. */
export class KnownSecrets {
  shortest = Number.POSITIVE_INFINITY;
  private readonly bySpelling = new Map<string, Secret>();
  /** For each hash of three characters, the lengths of the spellings that start so. */
  private readonly lengths = new Map<number, Set<number>>();
  /** A bit for each of those hashes, cut short, which clears most places without a look-up. */
  private readonly starts: number[] = new Array(32).fill(0);

  get size(): number {
    return this.bySpelling.size;
  }

  add(value: string, policy: Policy): void {
    this.addSpellings({ value, policy });
    if (value.length <= SHORTEST_PART || !HAS_PARTS.test(value)) return;
    for (const part of value.match(PART) ?? [])
      if (part.length >= SHORTEST_PART) this.addSpellings({ value: part, policy });
  }

  /** Reports each copy. Text built to make that slow is reported whole from there on. */
  findCopies(written: string, report: (start: number, end: number, secret: Secret) => void): void {
    if (written.length < this.shortest) return;
    const text = sameSpaces(written);
    let comparisonsLeft = COMPARISONS_PER_CHARACTER * (text.length + 1000);
    for (let at = 0; at + this.shortest <= text.length; at++) {
      const hash = hashAt(text, at);
      if (!((this.starts[(hash >>> 5) & 31] as number) & (1 << hash))) continue;
      for (const length of this.lengths.get(hash) ?? []) {
        comparisonsLeft -= at + length <= text.length ? length : 1;
        if (comparisonsLeft < 0) {
          report(at, text.length, { ...(this.bySpelling.values().next().value as Secret), value: written.slice(at) });
          return;
        }
        const secret = at + length <= text.length ? this.bySpelling.get(text.slice(at, at + length)) : undefined;
        if (secret && (length >= SHORTEST_TELLING || standsAlone(text, at, at + length))) {
          report(at, at + length, secret);
        }
      }
    }
  }

  private addSpellings(secret: Secret): void {
    for (const { text } of spellingsOf(secret.value)) {
      const spelling = sameSpaces(text.trim());
      if (spelling.length < SHORTEST_SOUGHT || /^\d{3}$/.test(spelling) || isPlaceholder(spelling)) continue;
      // A rule's choice goes before the default's, and is the one that may reach source fields.
      if (!this.bySpelling.get(spelling)?.policy.isFromRule) this.bySpelling.set(spelling, secret);
      const hash = hashAt(spelling, 0);
      this.lengths.set(hash, (this.lengths.get(hash) ?? new Set<number>()).add(spelling.length));
      this.starts[(hash >>> 5) & 31] = (this.starts[(hash >>> 5) & 31] as number) | (1 << hash);
      this.shortest = Math.min(this.shortest, spelling.length);
    }
  }
}

/** Forms spell a space as `+`. */
function sameSpaces(text: string): string {
  return text.includes('+') ? text.replaceAll('+', ' ') : text;
}

function hashAt(text: string, at: number): number {
  return (text.charCodeAt(at) * 961 + text.charCodeAt(at + 1) * 31 + text.charCodeAt(at + 2)) & 0xfffffff;
}

function standsAlone(text: string, start: number, end: number): boolean {
  return !WORD_CHARACTER.test(text.charAt(start - 1)) && !WORD_CHARACTER.test(text.charAt(end));
}
