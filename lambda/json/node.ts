import { type Key, keyOf, NO_KEY } from './key.ts';

export type Scalar = string | number | boolean;
export type JsonKind = 'object' | 'array' | 'string' | 'number' | 'boolean' | 'null';

/** UTF-8 that parsed values point into. It ends with spare bytes, so that it can be copied a word at a time. */
export interface Slab {
  readonly bytes: Buffer;
  readonly view: DataView;
}

/**
 * One JSON value in a mutable tree. A parsed scalar stays as bytes until someone asks for its `value`, so most of a
 * record reaches the bulk request without ever being decoded. Names are data: `__proto__` and repeats are allowed.
 *
 * Walk members or elements with `for (let child = node.first; child; child = child.next)`.
 */
export class JsonNode {
  key: Key;
  kind: JsonKind;
  first: JsonNode | undefined = undefined;
  next: JsonNode | undefined = undefined;
  /** Set while `start` to `end` in this slab is the scalar's valid JSON text. */
  slab: Slab | undefined = undefined;
  start = 0;
  end = 0;
  private last: JsonNode | undefined = undefined;
  private decoded: Scalar | undefined = undefined;

  constructor(kind: JsonKind, key: Key = NO_KEY) {
    this.kind = kind;
    this.key = key;
  }

  static of(value: Scalar, key: Key = NO_KEY): JsonNode {
    const node = new JsonNode('null', key);
    node.assign(value);
    return node;
  }

  /** The scalar held here; undefined for an object, an array or null. */
  get value(): Scalar | undefined {
    if (this.decoded === undefined && this.slab && this.kind !== 'null') this.decoded = this.decode(this.slab.bytes);
    return this.decoded;
  }

  /** Makes this node a scalar, whatever it held before. */
  assign(value: Scalar): void {
    const storable = typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
    this.kind = typeof storable as JsonKind;
    this.decoded = storable;
    this.slab = this.first = this.last = undefined;
  }

  /** The first member of that name. */
  get(name: string): JsonNode | undefined {
    let child = this.first;
    while (child && child.key.name !== name) child = child.next;
    return child;
  }

  /** Adds a member or an element, without looking for one of the same name. */
  append(child: JsonNode): JsonNode {
    child.next = undefined;
    if (this.last) this.last.next = child;
    else this.first = child;
    this.last = child;
    return child;
  }

  /** Replaces the value of the member of that name, or adds the member. */
  set(name: string, value: Scalar): void {
    const member = this.get(name);
    if (member) member.assign(value);
    else this.append(JsonNode.of(value, keyOf(name)));
  }

  /** Unlinks a child. Its `next` is left as it is, so a loop may remove the node that it stands on. */
  remove(child: JsonNode): void {
    let before: JsonNode | undefined;
    let current = this.first;
    while (current && current !== child) {
      before = current;
      current = current.next;
    }
    if (current) this.removeAfter(before);
  }

  /** Unlinks the child that follows `before`, or the first child, in constant time. */
  removeAfter(before: JsonNode | undefined): void {
    const child = before ? before.next : this.first;
    if (before) before.next = child?.next;
    else this.first = child?.next;
    if (this.last === child) this.last = before;
  }

  /** Removes the first member of that name and returns it. */
  take(name: string): JsonNode | undefined {
    const member = this.get(name);
    if (member) this.remove(member);
    return member;
  }

  /** The value as compact JSON. */
  toJsonText(): string {
    if (this.slab) return this.slab.bytes.toString('utf8', this.start, this.end);
    if (this.kind !== 'object' && this.kind !== 'array') return JSON.stringify(this.decoded ?? null);
    const parts: string[] = [];
    for (let child = this.first; child; child = child.next) {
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

  private decode(bytes: Buffer): Scalar {
    if (this.kind === 'boolean') return this.end - this.start === 'true'.length;
    if (this.kind === 'number') return decodeNumber(bytes, this.start, this.end);
    const inner = bytes.toString(undefined, this.start + 1, this.end - 1);
    return inner.includes('\\') ? JSON.parse(`"${inner}"`) : inner;
  }
}

function decodeNumber(bytes: Buffer, start: number, end: number): number {
  let whole = 0;
  for (let at = start; at < end; at++) {
    const digit = (bytes[at] as number) - 0x30;
    if (digit < 0 || digit > 9) return Number(bytes.toString('latin1', start, end));
    whole = whole * 10 + digit;
  }
  return whole;
}
