import type { FieldConditions, FieldTest } from '../../config/rule-match.ts';
import { LOG_LEVEL } from '../../events/core-fields.ts';
import type { LogEvent } from '../../events/event.ts';
import { convert } from '../../events/field.ts';
import { normalizeLevel } from '../../events/level.ts';
import type { Scalar } from '../../json/node.ts';
import { FieldPath } from '../field-path.ts';
import { globSelector, regexSelector, type Selector } from '../patterns/selector.ts';
import type { Hint, Requirement } from './value-index.ts';

export interface Condition extends Requirement {
  holds(event: LogEvent): boolean;
}

/** Passed by a value that satisfies one of the hints, and perhaps not even by that. */
interface ValueTest {
  readonly hints: readonly Hint[];
  passes(value: Scalar): boolean;
}

/** Whether an event meets every condition. */
export function compileFieldMatcher(fields: FieldConditions): (event: LogEvent) => boolean {
  const conditions = compileConditions(fields);
  return (event) => conditions.every((condition) => condition.holds(event));
}

export function compileConditions(fields: FieldConditions): Condition[] {
  return Object.entries(fields).flatMap(([name, test]) => conditionsOn(new FieldPath(name), test));
}

function conditionsOn(path: FieldPath, test: FieldTest): Condition[] {
  const subject = path.path;
  const conditions: Condition[] = [];
  const tests = valueTests(path, test);
  if (tests[0]) {
    const passes = (value: Scalar): boolean => tests.every((each) => each.passes(value));
    conditions.push({ subject, hints: tests[0].hints, holds: (event) => path.values(event).some(passes) });
  }
  if (test.exists !== undefined) {
    const hints = test.exists ? [{ contains: '' }] : [];
    conditions.push({ subject, hints, holds: (event) => path.exists(event) === test.exists });
  }
  if (test.not) {
    const refused = conditionsOn(path, test.not);
    conditions.push({ subject, hints: [], holds: (event) => !refused.every((condition) => condition.holds(event)) });
  }
  return conditions;
}

/** The most telling first. */
function valueTests(path: FieldPath, { equals, like, contains, matches, gt, gte, lt, lte }: FieldTest): ValueTest[] {
  const spell = (value: Scalar): string =>
    (path.field === LOG_LEVEL ? normalizeLevel(String(value)) : undefined) ?? String(value);
  return [
    equals && literally(equals.map(spell), (equals) => ({ equals }), Object.is),
    like && anyOf(like.map((glob) => globSelector(spell(glob)))),
    contains &&
      literally(
        contains.map(String),
        (contains) => ({ contains }),
        (text, part) => text.includes(part),
      ),
    matches && anyOf(matches.map(regexSelector)),
    gt !== undefined && numeric({ atLeast: gt }, (number) => number > gt),
    gte !== undefined && numeric({ atLeast: gte }, (number) => number >= gte),
    lt !== undefined && numeric({ atMost: lt }, (number) => number < lt),
    lte !== undefined && numeric({ atMost: lte }, (number) => number <= lte),
  ].filter((test) => typeof test === 'object');
}

function literally(
  literals: readonly string[],
  hintFor: (literal: string) => Hint,
  passes: (text: string, literal: string) => boolean,
): ValueTest {
  return { hints: literals.map(hintFor), passes: (value) => literals.some((each) => passes(String(value), each)) };
}

function anyOf(selectors: readonly Selector[]): ValueTest {
  return {
    hints: selectors.map(({ hint }) => hint),
    passes: (value) => selectors.some((selector) => selector.match(String(value)) !== undefined),
  };
}

function numeric(hint: Hint, passes: (number: number) => boolean): ValueTest {
  return { hints: [hint], passes: (value) => passes((convert('double', value) as number | undefined) ?? Number.NaN) };
}
