import { type Key, keyOf, NO_KEY } from './key.ts';
import { escaped } from './quote.ts';
import { findByte } from './scan.ts';
import type { EncodedText } from './slab.ts';

const BACKSLASH = 0x5c;

export type Scalar = string | number | boolean;
export type JsonKind = 'object' | 'array' | 'string' | 'number' | 'boolean' | 'null';

/**
 * One JSON value in a mutable tree. A parsed scalar stays as text until someone asks for its `value`, so most of a
 * record reaches the bulk request without ever being decoded. Names are data: `__proto__` and repeats are allowed.
 *
 * Walk members or elements with `for (let child = node.first; child; child = child.next)`.
 */
export class JsonNode {
  key: Key;
  kind: JsonKind;
  first: JsonNode | undefined = undefined;
  last: JsonNode | undefined = undefined;
  next: JsonNode | undefined = undefined;
  /** Set while `start` to `end` in this slab is the scalar as valid JSON, a string without its quotes. */
  slab: EncodedText | undefined;
  start: number;
  end: number;
  private decoded: Scalar | undefined = undefined;

  constructor(kind: JsonKind, key: Key = NO_KEY, slab?: EncodedText, start = 0, end = 0) {
    this.kind = kind;
    this.key = key;
    this.slab = slab;
    this.start = start;
    this.end = end;
  }

  static of(value: Scalar, key: Key = NO_KEY): JsonNode {
    const node = new JsonNode('null', key);
    node.assign(value);
    return node;
  }

  static spanning(kind: JsonKind, slab: EncodedText, start: number, end: number): JsonNode {
    return new JsonNode(kind, NO_KEY, slab, start, end);
  }

  /** The scalar held here; undefined for an object, an array or null. */
  get value(): Scalar | undefined {
    if (this.decoded === undefined && this.slab !== undefined && this.kind !== 'null')
      this.decoded = this.decode(this.slab);
    return this.decoded;
  }

  /** Makes this node a scalar, whatever it held before. */
  assign(value: Scalar): void {
    const storable = typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
    this.kind = typeof storable as JsonKind;
    this.decoded = storable;
    this.slab = this.first = this.last = undefined;
  }

  /** The offset in the slab of the first such byte of a parsed string, else its end. An escape counts as any byte. */
  findByte(byte: number): number {
    const { view, hasEscapes } = this.slab as EncodedText;
    const at = findByte(view, byte, this.start, this.end);
    return hasEscapes ? findByte(view, BACKSLASH, this.start, at) : at;
  }

  /** The first member of that name. */
  get(name: string): JsonNode | undefined {
    let child = this.first;
    while (child !== undefined && child.key.name !== name) child = child.next;
    return child;
  }

  /** Adds a member or an element, without looking for one of the same name. */
  append(child: JsonNode): JsonNode {
    child.next = undefined;
    if (this.last !== undefined) this.last.next = child;
    else this.first = child;
    this.last = child;
    return child;
  }

  /** Replaces the value of the member of that name, or adds the member. */
  set(name: string, value: Scalar): void {
    const member = this.get(name);
    if (member !== undefined) member.assign(value);
    else this.append(JsonNode.of(value, keyOf(name)));
  }

  /** Unlinks a child. Its `next` is left as it is, so a loop may remove the node that it stands on. */
  remove(child: JsonNode): void {
    let before: JsonNode | undefined;
    let current = this.first;
    while (current !== undefined && current !== child) {
      before = current;
      current = current.next;
    }
    if (current !== undefined) this.removeAfter(before);
  }

  /** Unlinks the child that follows `before`, or the first child, in constant time. */
  removeAfter(before: JsonNode | undefined): void {
    const { next } = (before !== undefined ? before.next : this.first) as JsonNode;
    if (before !== undefined) before.next = next;
    else this.first = next;
    if (next === undefined) this.last = before;
  }

  /** Removes the first member of that name and returns it. */
  take(name: string): JsonNode | undefined {
    const member = this.get(name);
    if (member !== undefined) this.remove(member);
    return member;
  }

  /** The value as compact JSON. */
  toJsonText(): string {
    const raw = this.slab?.cut(this.start, this.end);
    if (this.kind === 'string') return `"${raw ?? escaped(this.decoded as string)}"`;
    if (raw !== undefined) return raw;
    if (this.kind !== 'object' && this.kind !== 'array') return String(this.decoded ?? null);
    const parts: string[] = [];
    for (let child = this.first; child !== undefined; child = child.next) {
      parts.push(
        this.kind === 'array' ? child.toJsonText() : `${JSON.stringify(child.key.name)}:${child.toJsonText()}`,
      );
    }
    return this.kind === 'array' ? `[${parts.join(',')}]` : `{${parts.join(',')}}`;
  }

  /** A string as it is, anything else as JSON. */
  toText(): string {
    return this.kind === 'string' ? (this.value as string) : this.toJsonText();
  }

  private decode(slab: EncodedText): Scalar {
    if (this.kind === 'boolean') return this.end - this.start === 'true'.length;
    if (this.kind === 'number') return decodeNumber(slab, this.start, this.end);
    const inner = slab.cut(this.start, this.end);
    return slab.hasEscapes && inner.includes('\\') ? JSON.parse(`"${inner}"`) : inner;
  }
}

function decodeNumber(slab: EncodedText, start: number, end: number): number {
  let digits = 0;
  let scale = 0;
  for (let at = start; at < end; at++) {
    const byte = slab.bytes[at] as number;
    if (byte === 0x2e) scale = 1;
    // Up to 15 digits are exact, and so is dividing them by a power of ten.
    else if (byte < 0x30 || byte > 0x39 || at - start >= 15) return Number(slab.cut(start, end));
    else {
      digits = digits * 10 + (byte - 0x30);
      scale *= 10;
    }
  }
  return scale === 0 ? digits : digits / scale;
}
