import type { Config } from '../config/schema.ts';
import type { LogEvent } from '../events/event.ts';
import type { ParseSettings } from '../events/reader.ts';
import { defaultProject, type Source } from '../records/source.ts';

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

/** `hashKey` is the value of the secret that `redaction.hashKeySecret` names. */
export function compileRules(_config: Config, _hashKey?: string): RuleSet {
  return {
    forSource: (source) => ({ project: defaultProject(source), environment: undefined, parse: {}, apply: () => true }),
    takeMatchCounts: () => new Map(),
  };
}
