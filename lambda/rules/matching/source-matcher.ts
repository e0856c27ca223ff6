import type { Source } from '../../records/source.ts';
import { globSelector, NO_PARTS, type Parts, regexSelector, type Selector } from '../patterns/selector.ts';
import { chooseGuards, type Requirement, ValueIndex } from './value-index.ts';

export const SOURCE_ATTRIBUTES = ['logGroup', 'logStream', 'bucket', 'key', 'account', 'region', 'file'] as const;
export type SourceAttribute = (typeof SOURCE_ATTRIBUTES)[number];

/** A glob, or a regular expression. */
export type NameTest = string | { readonly matches: string };
/** Every attribute that is given must pass one of its tests. */
export type SourceMatch = { readonly [Attribute in SourceAttribute]?: readonly NameTest[] | undefined };

export interface SourceHit {
  /** The match's place in the list. */
  readonly index: number;
  readonly parts: Parts;
}

interface AttributeTest extends Requirement {
  readonly subject: SourceAttribute;
  readonly selectors: readonly Selector[];
}

interface AttributeIndex {
  readonly attribute: SourceAttribute;
  readonly values: ValueIndex;
}

const NO_HITS: readonly SourceHit[] = [];

/** Tells which of many matches a source meets. Those that test nothing are left out of the answer. */
export function compileSourceMatcher(matches: readonly SourceMatch[]): (source: Source) => readonly SourceHit[] {
  const tests = matches.map(testsOf);
  const indexes = new Map<SourceAttribute, AttributeIndex>();
  for (const [index, guard] of chooseGuards(tests).entries()) {
    if (!guard) continue;
    const entry = indexes.getOrInsertComputed(guard.subject, (attribute) => ({ attribute, values: new ValueIndex() }));
    for (const hint of guard.hints) entry.values.add(hint, index);
  }
  const used = [...indexes.values()];
  const candidates = new Set<number>();

  return (source) => {
    for (const { attribute, values } of used) values.collect(source[attribute], candidates);
    if (candidates.size === 0) return NO_HITS;
    const hits: SourceHit[] = [];
    for (const index of candidates) {
      const parts = findParts(tests[index] as AttributeTest[], source);
      if (parts) hits.push({ index, parts });
    }
    candidates.clear();
    return hits.sort((a, b) => a.index - b.index);
  };
}

export function testsSource(match: SourceMatch): boolean {
  return SOURCE_ATTRIBUTES.some((attribute) => match[attribute] !== undefined);
}

/** The names that the match gives to parts of a source's names. */
export function partNamesOf(match: SourceMatch): string[] {
  return testsOf(match).flatMap(({ selectors }) => selectors.flatMap(({ partNames }) => partNames));
}

function testsOf(match: SourceMatch): AttributeTest[] {
  return SOURCE_ATTRIBUTES.flatMap((subject) => {
    const selectors = match[subject]?.map((test) =>
      typeof test === 'string' ? globSelector(test, true) : regexSelector(test.matches),
    );
    return selectors ? [{ subject, selectors, hints: selectors.map(({ hint }) => hint) }] : [];
  });
}

function findParts(tests: readonly AttributeTest[], source: Source): Parts | undefined {
  let all = NO_PARTS;
  for (const { subject, selectors } of tests) {
    const name = source[subject];
    if (name === undefined) return undefined;
    let parts: Parts | undefined;
    for (const selector of selectors) parts ??= selector.match(name);
    if (!parts) return undefined;
    if (parts !== NO_PARTS) all = all === NO_PARTS ? parts : Object.assign(all, parts);
  }
  return all;
}
