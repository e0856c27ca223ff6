import { isIPv6 } from 'node:net';
import { YEAR_10000_MS } from '../json/calendar.ts';
import type { Scalar } from '../json/node.ts';

/** `text` is searched by word. A `date` is held as epoch milliseconds. */
export type FieldType = 'keyword' | 'text' | 'long' | 'double' | 'boolean' | 'ip' | 'date';

/** A field that every index maps. All others are declared as they appear, within a budget. */
export interface Field {
  readonly path: string;
  readonly type: FieldType;
  /** The field's place in `definedFields()`. */
  readonly slot: number;
  /** Where a set of fields has its bit. */
  readonly word: number;
  readonly bit: number;
  /** The order of fields that it was last sought in, and where it was. The next event most likely has the same. */
  readonly lastSearch: { order: object | undefined; index: number };
}

export const FIELD_SET_WORDS = 12;

const IPV4 = /^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)\.){3}(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)$/;
const DECIMAL = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;

const fields: Field[] = [];
const fieldsByPath = new Map<string, Field>();

/** Adds a field to the mapping of every index. Call it while a module loads. A released field keeps its type. */
export function defineField(path: string, type: FieldType): Field {
  const known = fieldsByPath.get(path);
  if (known && known.type !== type) throw new Error(`Field ${path} is defined as both ${known.type} and ${type}`);
  if (known) return known;
  const slot = fields.length;
  if (slot === FIELD_SET_WORDS * 32) throw new Error(`Field ${path} is one more than a set of fields holds`);
  const field: Field = {
    path,
    type,
    slot,
    word: slot >> 5,
    bit: 1 << (slot & 31),
    lastSearch: { order: undefined, index: -1 },
  };
  fields.push(field);
  fieldsByPath.set(path, field);
  return field;
}

/** The fields of the modules loaded so far. Import `documents/catalog.ts` to have them all. */
export function definedFields(): readonly Field[] {
  return fields;
}

export function findField(path: string): Field | undefined {
  return fieldsByPath.get(path);
}

export function isIpAddress(text: string): boolean {
  return IPV4.test(text) || (isIPv6(text) && !text.includes('%'));
}

/** The value as the type holds it, or undefined if the type cannot hold it unchanged. */
export function convert(type: FieldType, value: Scalar): Scalar | undefined {
  switch (type) {
    case 'keyword':
    case 'text':
      return typeof value === 'string' ? value : String(value);
    case 'long': {
      const number = toNumber(value);
      return Number.isSafeInteger(number) ? number : undefined;
    }
    case 'double': {
      const number = toNumber(value);
      return Number.isFinite(number) ? number : undefined;
    }
    case 'ip':
      return typeof value === 'string' && isIpAddress(value) ? value : undefined;
    case 'date':
      return typeof value === 'number' && value >= 0 && value < YEAR_10000_MS ? Math.floor(value) : undefined;
    case 'boolean':
      if (typeof value === 'boolean') return value;
      return value === 'true' || value === 'false' ? value === 'true' : undefined;
  }
}

function toNumber(value: Scalar): number {
  if (typeof value !== 'string') return typeof value === 'number' ? value : Number.NaN;
  // Plain digits are the usual case, and a loop reads them faster than `Number` does.
  let whole = 0;
  for (let at = 0; at < value.length; at++) {
    const digit = value.charCodeAt(at) - 0x30;
    if (digit < 0 || digit > 9) return DECIMAL.test(value) ? Number(value) : Number.NaN;
    whole = whole * 10 + digit;
  }
  return value.length > 0 && value.length < 16 ? whole : Number.parseFloat(value);
}
