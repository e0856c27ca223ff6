export type OneOrMany<Value> = Value | readonly Value[];
export type Conditions = Readonly<Record<string, Readonly<Record<string, OneOrMany<string | number | boolean>>>>>;
export type RequestContext = Readonly<Record<string, OneOrMany<string> | undefined>>;

export function listOf<Value>(value: OneOrMany<Value> | undefined): Value[] {
  return [value ?? []].flat() as Value[];
}

/** IAM's wildcards: `*` and `?`. */
export function matchesWildcard(pattern: string, value: string): boolean {
  const source = pattern
    .replace(/[.+^${}()|[\]\\]/g, '\\$&')
    .replaceAll('*', '.*')
    .replaceAll('?', '.');
  return new RegExp(`^${source}$`, 's').test(value);
}

const COMPARISONS: Record<string, (wanted: string, actual: string) => boolean> = {
  StringEquals: (wanted, actual) => wanted === actual,
  StringLike: matchesWildcard,
  ArnEquals: matchesWildcard,
  ArnLike: matchesWildcard,
  Bool: (wanted, actual) => wanted === actual,
  NumericLessThan: (wanted, actual) => Number(actual) < Number(wanted),
};

export function conditionsHold(conditions: Conditions, context: RequestContext): boolean {
  const values = new Map(Object.entries(context).map(([key, value]) => [key.toLowerCase(), listOf(value)]));
  return Object.entries(conditions).every(([operator, tests]) =>
    Object.entries(tests).every(([key, wanted]) =>
      holds(operator, listOf(wanted).map(String), values.get(key.toLowerCase()) ?? []),
    ),
  );
}

function holds(operator: string, wanted: string[], actual: string[]): boolean {
  if (operator === 'Null') return wanted.includes(String(actual.length === 0));
  const [, quantifier, name = '', ifExists] = /^(ForAllValues:|ForAnyValue:)?(.*?)(IfExists)?$/.exec(operator) ?? [];
  const negated = name.includes('Not');
  const compare = COMPARISONS[name.replace('Not', '')];
  if (!compare) throw new Error(`The rig does not model the condition operator ${operator}`);
  const passes = (value: string): boolean => wanted.some((pattern) => compare(pattern, value)) !== negated;
  if (quantifier === 'ForAllValues:') return actual.every(passes);
  if (actual.length === 0) return Boolean(ifExists) || (negated && !quantifier);
  return actual.some(passes);
}
