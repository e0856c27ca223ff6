const BASE62 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';

/** Seeded randomness, in the shapes that logs need. */
export class Random {
  #a: number;
  #b = 0x9e3779b9;
  #c = 0x243f6a88;
  #counter = 1;

  constructor(seed: number) {
    this.#a = seed | 0;
    // Neighbouring seeds start out alike.
    for (let round = 0; round < 16; round++) this.fraction();
  }

  /** From 0 up to 1, by the small fast counting generator (sfc32). */
  fraction(): number {
    const result = (this.#a + this.#b + this.#counter++) | 0;
    this.#a = this.#b ^ (this.#b >>> 9);
    this.#b = (this.#c + (this.#c << 3)) | 0;
    this.#c = (((this.#c << 21) | (this.#c >>> 11)) + result) | 0;
    return (result >>> 0) / 2 ** 32;
  }

  /** Both ends included. */
  int(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.int(0, items.length - 1)] as Item;
  }

  /** Picks by Zipf's law: the first few items often, and the rest in a long tail. */
  popular<Item>(items: readonly Item[]): Item {
    return items[Math.floor((items.length + 1) ** this.fraction()) - 1] as Item;
  }

  /** Log-normal around a median, as durations and sizes are. */
  around(median: number): number {
    const normal = Math.sqrt(-2 * Math.log(1 - this.fraction())) * Math.cos(2 * Math.PI * this.fraction());
    return median * Math.exp(normal);
  }

  token(length: number, alphabet: string = BASE62): string {
    const codes = new Array<number>(length);
    for (let at = 0; at < length; at++) codes[at] = alphabet.charCodeAt(this.int(0, alphabet.length - 1));
    return String.fromCharCode(...codes);
  }

  hex(length: number): string {
    return this.token(length, '0123456789abcdef');
  }

  uuid(): string {
    return `${this.hex(8)}-${this.hex(4)}-4${this.hex(3)}-${this.token(1, '89ab')}${this.hex(3)}-${this.hex(12)}`;
  }
}

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
