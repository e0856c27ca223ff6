/** Where each part stands in a document, and the braces and names that lead to it. */
import type { Field } from '../events/field.ts';

/** A field with one value, a field with a list, a field that was removed, or the ready JSON members of an object. */
export type Part =
  | { readonly form: 'single' | 'list' | 'removed'; readonly field: Field }
  | { readonly form: 'members'; readonly path: string };

const FIRST = ['@timestamp', 'message', 'log', 'service', 'event'];
const LAST = ['overflow', 'tags'];

interface Placed {
  readonly index: number;
  readonly part: Part;
  readonly parents: readonly string[];
  /** Members have no name of their own. */
  readonly name: string | undefined;
  readonly sortKey: string;
}

/** The last part for each field, with those of one object next to each other. */
export function inDocumentOrder(parts: readonly Part[]): Placed[] {
  const latest = new Map<string, Placed>();
  for (const [index, part] of parts.entries()) {
    const parents = (part.form === 'members' ? part.path : part.field.path).split('.');
    const top = parents[0] as string;
    const name = part.form === 'members' ? undefined : parents.pop();
    const group = FIRST.includes(top) ? FIRST.indexOf(top) : FIRST.length + 1 + LAST.indexOf(top);
    const sortKey = [group, ...parents, name ?? '\uffff'].join('\0');
    latest.set(sortKey, { index, part, parents, name, sortKey });
  }
  return [...latest.values()]
    .filter(({ part }) => part.form !== 'removed')
    .sort((a, b) => (a.sortKey < b.sortKey ? -1 : 1));
}

/** Closes and opens objects to get from inside `open` to inside `parents`, and writes the name. */
export function punctuate(
  open: readonly string[] | undefined,
  parents: readonly string[],
  name: string | undefined,
): string {
  let shared = 0;
  while (open && shared < open.length && open[shared] === parents[shared]) shared++;
  const start = open ? `${'}'.repeat(open.length - shared)},` : '{';
  const openings = parents.slice(shared).map((parent) => `${JSON.stringify(parent)}:{`);
  return [start, ...openings, name === undefined ? '' : `${JSON.stringify(name)}:`].join('');
}
