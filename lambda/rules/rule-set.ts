import type { Config } from '../config/schema.ts';
import type { LogEvent } from '../events/event.ts';
import type { ParseSettings } from '../events/reader.ts';
import type { Source } from '../records/source.ts';
import { type CompiledRule, compileRule } from './compiled-rule.ts';
import { EventIndex } from './matching/event-index.ts';
import { compileSourceMatcher, testsSource } from './matching/source-matcher.ts';
import { DefaultMasking } from './redaction/default-masking.ts';
import { compileSourceNaming, extractSourceNaming } from './source-naming.ts';
import { type Selection, SourceRunner } from './source-runner.ts';

/** The rules that can apply to one source. */
export interface SourceRules {
  readonly project: string;
  readonly environment: string | undefined;
  readonly parse: ParseSettings;
  /** Changes the event, which already has its source fields, project and time. Returns false if it is dropped. */
  apply(event: LogEvent): boolean;
}

export interface RuleSet {
  forSource(source: Source): SourceRules;
  /** Events matched by each rule since the last call, by rule name, with zeros. */
  takeMatchCounts(): Map<string, number>;
}

const MOST_REMEMBERED_SELECTIONS = 1000;

/** `hashKey` is the value of the secret that `redaction.hashKeySecret` names. Without it, hashes become masks. */
export function compileRules(config: Config, hashKey?: string): RuleSet {
  const masking = new DefaultMasking(config.redaction);
  const rules = config.rules.map((rule, index) =>
    compileRule(rule, index, { hashKey, hideCredentials: (passage) => masking.hideFields(passage) }),
  );
  const nameSource = compileSourceNaming(extractSourceNaming(config));
  const findHits = compileSourceMatcher(config.rules.map(({ match }) => match));
  const everywhere = rules.filter((_, index) => !testsSource(config.rules[index]?.match ?? {}));
  const sharedIndex = indexOf(everywhere);

  const select = (own: readonly CompiledRule[]): Selection => {
    const all = [...everywhere, ...own].sort((a, b) => a.index - b.index);
    const indexes = [...sharedIndex, ...indexOf(own)];
    return {
      rules,
      indexes,
      unguarded: indexes.flatMap(({ unguarded }) => unguarded).sort((a, b) => a - b),
      counted: all.filter(({ looksAtEvents }) => !looksAtEvents),
      parse: Object.assign({}, ...all.map(({ parse }) => parse)),
      masking,
    };
  };
  // Sources are countless, but the sets of rules that they meet are few.
  const selections = new Map<string, Selection>();
  const commonSelection = select([]);

  return {
    forSource(source) {
      const hits = findHits(source);
      if (hits.length === 0) return new SourceRunner(source, nameSource(source), commonSelection, hits);
      const key = hits.map(({ index }) => index).join();
      const selection = selections.get(key) ?? select(hits.map(({ index }) => rules[index] as CompiledRule));
      if (selections.size >= MOST_REMEMBERED_SELECTIONS) selections.clear();
      selections.set(key, selection);
      return new SourceRunner(source, nameSource(source), selection, hits);
    },
    takeMatchCounts() {
      const counts = new Map(rules.map(({ name, matches }) => [name, matches]));
      for (const rule of rules) rule.matches = 0;
      return counts;
    },
  };
}

function indexOf(rules: readonly CompiledRule[]): EventIndex[] {
  const active = rules.filter(({ looksAtEvents }) => looksAtEvents);
  return active.length > 0 ? [new EventIndex(active)] : [];
}
