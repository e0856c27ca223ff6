import type { Hint } from '../matching/value-index.ts';
import { escapeLiteral, groupText, longest, Pattern } from './pattern.ts';
import { Template } from './template.ts';

/** The named parts of a text that a selector matched. */
export type Parts = Readonly<Record<string, string | undefined>>;

/** A test of a whole name or value. */
export interface Selector {
  readonly hint: Hint;
  readonly partNames: readonly string[];
  match(text: string): Parts | undefined;
}

export const NO_PARTS: Parts = Object.freeze(Object.create(null));

/** `*` stands for any text. With `named`, `{name}` stands for text without a slash, and names it. */
export function globSelector(glob: string, named = false): Selector {
  const { names, literals } = named ? new Template(glob) : { names: [], literals: [glob] };
  const pieces = literals.map((literal) => literal.split('*'));
  const literal = longest(pieces.flat());
  if (pieces.flat().length === 1) {
    return { hint: { equals: literal }, partNames: [], match: (text) => (text === literal ? NO_PARTS : undefined) };
  }
  const source = pieces
    .map((texts, index) => texts.map(escapeLiteral).join('.*?') + (index < names.length ? '([^/]+)' : ''))
    .join('');
  const groups = new Map(names.map((name, index) => [name, index + 1]));
  // Compiled at first use: of hundreds of globs, few ever meet a text that holds their literal.
  let pattern: Pattern | undefined;
  const match = (text: string): Parts | undefined => {
    if (!text.includes(literal)) return undefined;
    pattern ??= new Pattern(`(?s)^${source}$`);
    return findParts(pattern, groups, text);
  };
  return { hint: { contains: literal }, partNames: names, match };
}

/** Matches anywhere in the text. Named groups are its parts. */
export function regexSelector(source: string): Selector {
  const pattern = new Pattern(source);
  return {
    hint: { contains: pattern.literal },
    partNames: [...pattern.groups.keys()],
    match: (text) => findParts(pattern, pattern.groups, text),
  };
}

function findParts(pattern: Pattern, groups: ReadonlyMap<string, number>, text: string): Parts | undefined {
  const bounds = pattern.find(text);
  if (!bounds || groups.size === 0) return bounds && NO_PARTS;
  const parts: Record<string, string | undefined> = Object.create(null);
  for (const [name, group] of groups) parts[name] = groupText(text, bounds, group);
  return parts;
}
