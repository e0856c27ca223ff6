/** Runs the examples that rules carry, through the whole pipeline and all of the rules. */
import type { Example, Rule } from '../../lambda/config/rules.ts';
import type { Config } from '../../lambda/config/schema.ts';
import { findField } from '../../lambda/events/field.ts';
import { parseTime } from '../../lambda/events/time.ts';
import { previewDocuments, textInput } from '../../lambda/pipeline/preview.ts';
import type { Source } from '../../lambda/records/source.ts';
import { documentPath } from '../../lambda/rules/field-path.ts';
import { SOURCE_ATTRIBUTES } from '../../lambda/rules/matching/source-matcher.ts';
import { globSelector } from '../../lambda/rules/patterns/selector.ts';
import { Template } from '../../lambda/rules/patterns/template.ts';
import type { RuleSet } from '../../lambda/rules/rule-set.ts';

/** Fixed, so that an example with no year gives the same time whenever it is run. */
const SOURCE_TIME = Date.UTC(2026, 11, 29);

export interface ExampleResult {
  /** Empty if the example passes. */
  readonly faults: readonly string[];
  readonly documents: readonly Record<string, unknown>[];
}

export async function runExample(config: Config, rules: RuleSet, rule: Rule, example: Example): Promise<ExampleResult> {
  const names = sourceFor(rule, example);
  const input = textInput(example.line, { identity: 'example', ...names }, SOURCE_TIME);
  const documents = await previewDocuments(config, rules, input);
  const counts = rules.takeMatchCounts();
  const matching = [...counts].filter(([, count]) => count > 0).map(([name]) => name);

  const faults: string[] = [];
  if (matching.includes(rule.name) !== example.matches) {
    faults.push(`the rule ${example.matches ? 'did not match' : 'matched'}, with the source ${JSON.stringify(names)}`);
  }
  const wanted = example.dropped ? 0 : (example.expect?.length ?? Math.max(1, documents.length));
  if (documents.length !== wanted) {
    faults.push(
      `expected ${wanted} document(s), got ${documents.length}; rules that matched: ${matching.join(', ') || 'none'}`,
    );
  } else {
    for (const [index, document] of documents.entries()) {
      const which = documents.length > 1 ? `event ${index + 1}: ` : '';
      faults.push(...compare(example.expect?.[index] ?? {}, document).map((fault) => which + fault));
    }
  }
  return { faults, documents };
}

/** What the example leaves out is made from the rule's first glob: `*` becomes `example`, and `{team}` becomes `team`. */
function sourceFor({ match }: Rule, { source }: Example): Omit<Source, 'identity'> {
  const madeUp = SOURCE_ATTRIBUTES.flatMap((attribute) => {
    const glob = match[attribute]?.find((test) => typeof test === 'string');
    if (typeof glob !== 'string') return [];
    return [[attribute, new Template(glob.replace(/\*+/g, 'example')).fill((name) => name)]];
  });
  return { ...Object.fromEntries(madeUp), ...source };
}

function compare(expected: Readonly<Record<string, unknown>>, document: Record<string, unknown>): string[] {
  return Object.entries(expected).flatMap(([name, value]) => {
    const path = documentPath(name);
    const wanted = [value ?? []].flat();
    const found = valuesAt(document, path);
    if (found.length === wanted.length && wanted.every((item, at) => agrees(path, item, found[at]))) return [];
    return [`${path}: expected ${describe(wanted)}, got ${describe(found)}`];
  });
}

function agrees(path: string, wanted: unknown, found: unknown): boolean {
  const type = findField(path)?.type;
  if (type === 'date') return timeOf(wanted) !== undefined && timeOf(wanted) === timeOf(found);
  // YAML cannot know that a defined field holds its digits as text.
  const text = type === 'keyword' || type === 'text' ? String(wanted) : wanted;
  if (typeof text !== 'string' || typeof found !== 'string') return text === found;
  return globSelector(text).match(found) !== undefined;
}

function timeOf(value: unknown): number | undefined {
  return parseTime(String(value), { reference: SOURCE_TIME });
}

/** A document may spell a path with objects, with dotted keys or with both. */
export function valuesAt(value: unknown, path: string): unknown[] {
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, path));
  if (path === '') return value === null ? [] : [value];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, member]) => {
    if (key.startsWith(`${path}.`)) return [{ [key.slice(path.length + 1)]: member }];
    return key === path || path.startsWith(`${key}.`) ? valuesAt(member, path.slice(key.length + 1)) : [];
  });
}

function describe(values: readonly unknown[]): string {
  return values.length === 0 ? 'nothing' : JSON.stringify(values.length === 1 ? values[0] : values);
}
