import type { Rule } from '../config/rules.ts';
import type { ParseSettings } from '../events/reader.ts';
import type { Action } from './actions/action.ts';
import { type ActionSettings, compileActions } from './actions/compile.ts';
import { type Condition, compileConditions } from './matching/conditions.ts';
import { Pattern } from './patterns/pattern.ts';

export interface CompiledRule {
  /** The rule's place in the config. */
  readonly index: number;
  readonly name: string;
  readonly conditions: readonly Condition[];
  readonly actions: readonly Action[];
  /** False if the rule only says something of whole sources. */
  readonly looksAtEvents: boolean;
  /** Holds only what the rule sets. */
  readonly parse: ParseSettings;
  /** Events matched since the count was last taken. */
  matches: number;
}

export function compileRule(rule: Rule, index: number, settings: ActionSettings): CompiledRule {
  const conditions = compileConditions(rule.match.fields ?? {});
  const actions = compileActions(rule, settings);
  const looksAtEvents = conditions.length + actions.length > 0;
  return { index, name: rule.name, conditions, actions, looksAtEvents, parse: parseSettingsOf(rule), matches: 0 };
}

function parseSettingsOf({ match, format, multiline, time, keepOriginal }: Rule): ParseSettings {
  if (match.fields) return {};
  const start = multiline === undefined ? undefined : new Pattern(multiline);
  const settings: ParseSettings = {
    format,
    startsEvent: start && ((line) => start.test(line)),
    timeZone: time?.zone,
    keepOriginal,
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}
