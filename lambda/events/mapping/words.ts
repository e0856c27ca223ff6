import { type Literal, literal, standsAt } from '../cursor.ts';
import type { Span } from './mapping.ts';

/** A few known words and what each means, found by their bytes. A `Map` would need a string, and then its hash. */
export class Words<Meaning> {
  private readonly byFirstByte: { text: Literal; meaning: Meaning }[][] = Array.from({ length: 256 }, () => []);

  constructor(meanings: Iterable<readonly [string, Meaning]>) {
    for (const [word, meaning] of meanings) {
      const text = literal(word);
      this.byFirstByte[text[0] as number]?.push({ text, meaning });
    }
  }

  find({ slab: { bytes }, start, end }: Span): Meaning | undefined {
    for (const { text, meaning } of this.byFirstByte[bytes[start] as number] ?? []) {
      if (text.length === end - start && standsAt(bytes, start, text)) return meaning;
    }
    return undefined;
  }
}
