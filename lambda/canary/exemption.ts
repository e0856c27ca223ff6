import type { RuleSet, SourceRules } from '../rules/rule-set.ts';
import { CANARY_PROJECT, isCanaryGroup } from './identity.ts';

const UNTOUCHED: SourceRules = { project: CANARY_PROJECT, environment: undefined, parse: {}, apply: () => true };

/** A rule that dropped, sampled or rewrote the canary's lines would read as an outage. So no rule sees them. */
export function sparingCanary(rules: RuleSet): RuleSet {
  return {
    forSource: (source) => (isCanaryGroup(source.logGroup) ? UNTOUCHED : rules.forSource(source)),
    takeMatchCounts: () => rules.takeMatchCounts(),
  };
}
