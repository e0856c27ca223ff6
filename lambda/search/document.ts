import { TIMESTAMP } from '../events/core-fields.ts';
import type { Scalar } from '../json/node.ts';

/** An event as it is stored. */
export type Document = Readonly<Record<string, unknown>>;

/** Everything at a path, which may lead through dotted keys and arrays. */
export function valuesAt(value: unknown, path: string): unknown[] {
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, path));
  if (path === '') return value === null || value === undefined ? [] : [value];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, member]) =>
    path === key || path.startsWith(`${key}.`) ? valuesAt(member, path.slice(key.length + 1)) : [],
  );
}

/** Empty if the document has nothing there. */
export function textAt(document: Document, path: string): string {
  return valuesAt(document, path)
    .map((value) => (typeof value === 'object' ? JSON.stringify(value) : String(value)))
    .join(', ');
}

export function timeOf(document: Document): number {
  return Date.parse(textAt(document, TIMESTAMP.path));
}

/** Each scalar with its path, in the order of the document. */
export function leavesOf(value: unknown, path = ''): [path: string, value: Scalar][] {
  if (value === null || value === undefined) return [];
  if (typeof value !== 'object') return [[path, value as Scalar]];
  if (Array.isArray(value)) return value.flatMap((item) => leavesOf(item, path));
  return Object.entries(value).flatMap(([key, member]) => leavesOf(member, path ? `${path}.${key}` : key));
}
