import type { LogEvent } from '../events/event.ts';
import type { ParseSettings } from '../events/reader.ts';
import { specimens } from '../events/specimens.ts';
import type { Source } from '../records/source.ts';
import { Passage } from './actions/action.ts';
import type { CompiledRule } from './compiled-rule.ts';
import type { EventIndex } from './matching/event-index.ts';
import type { SourceHit } from './matching/source-matcher.ts';
import { NO_PARTS } from './patterns/selector.ts';
import type { DefaultMasking } from './redaction/default-masking.ts';
import type { SourceNames } from './source-naming.ts';

/** What is common to all sources that meet the same rules. */
export interface Selection {
  /** Every rule of the config. */
  readonly rules: readonly CompiledRule[];
  /** These find the selected rules that an event may match, other than `unguarded`. */
  readonly indexes: readonly EventIndex[];
  readonly unguarded: readonly number[];
  /** The rules that match every event of the source and have nothing to do to it. */
  readonly counted: readonly CompiledRule[];
  readonly parse: ParseSettings;
  readonly masking: DefaultMasking;
}

const candidates = new Set<number>();

/** Takes the events of one source through its rules, in the order of the config. */
export class SourceRunner {
  readonly project: string;
  readonly environment: string | undefined;
  readonly parse: ParseSettings;
  private readonly source: Source;
  private readonly selection: Selection;
  private readonly hits: readonly SourceHit[];

  constructor(source: Source, names: SourceNames, selection: Selection, hits: readonly SourceHit[]) {
    this.project = names.project;
    this.environment = names.environment;
    this.parse = selection.parse;
    this.source = source;
    this.selection = selection;
    this.hits = hits;
  }

  apply(event: LogEvent): boolean {
    const { counted, masking } = this.selection;
    for (const rule of counted) rule.matches++;
    const first = this.nextMatch(event, -1);
    if (first !== undefined) return this.runFrom(first, event);
    masking.finishUntouched(event);
    return true;
  }

  private runFrom(first: CompiledRule, event: LogEvent): boolean {
    const passage = new Passage(event, this.source, this.parse.timeZone);
    specimens.passage = passage;
    for (let rule: CompiledRule | undefined = first; rule !== undefined; rule = this.nextMatch(event, rule.index)) {
      const { index } = rule;
      rule.matches++;
      passage.parts = this.hits.find((hit) => hit.index === index)?.parts ?? NO_PARTS;
      for (const action of rule.actions) {
        action(passage);
        if (passage.dropped) return false;
      }
    }
    if (passage.extracted === false) event.tag('parse_failed');
    this.selection.masking.finish(passage);
    return true;
  }

  /** Looks afresh each time, because a rule may have changed what later ones test. */
  private nextMatch(event: LogEvent, after: number): CompiledRule | undefined {
    const { rules, indexes, unguarded } = this.selection;
    for (const index of indexes) index.collect(event, candidates);
    let ordered = unguarded;
    if (candidates.size > 0) {
      ordered = [...unguarded, ...candidates].sort((a, b) => a - b);
      candidates.clear();
    }
    for (const index of ordered) {
      const rule = rules[index] as CompiledRule;
      if (index > after && meets(event, rule)) return rule;
    }
    return undefined;
  }
}

function meets(event: LogEvent, { conditions }: CompiledRule): boolean {
  for (const condition of conditions) if (!condition.holds(event)) return false;
  return true;
}
