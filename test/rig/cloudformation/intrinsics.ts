export interface Scope {
  /** A resource's, parameter's or pseudo parameter's value, or one of a resource's attributes. */
  lookUp(name: string, attribute?: string): unknown;
  condition(name: string): boolean;
}

const FUNCTIONS: Record<string, (argument: never, scope: Scope) => unknown> = {
  Ref: (name: string, scope) => scope.lookUp(name),
  'Fn::GetAtt': ([name, attribute]: [string, string], scope) => scope.lookUp(name, attribute),
  'Fn::Join': ([separator, parts]: [string, unknown[]]) => parts.join(separator),
  'Fn::Split': ([separator, text]: [string, string]) => text.split(separator),
  'Fn::Select': ([index, items]: [number, unknown[]]) => items[index],
  'Fn::Sub': (text: string, scope) =>
    text.replace(/\$\{([^}.]+)(?:\.([^}]+))?\}/g, (_, name, attribute) => String(scope.lookUp(name, attribute))),
  'Fn::Equals': ([one, other]: unknown[]) => one === other,
  'Fn::Not': ([value]: boolean[]) => !value,
  'Fn::Or': (values: boolean[]) => values.includes(true),
  'Fn::And': (values: boolean[]) => !values.includes(false),
  'Fn::If': ([name, yes, no]: [string, unknown, unknown], scope) => (scope.condition(name) ? yes : no),
};

/** Evaluates the intrinsic functions in a part of a template. */
export function resolve(value: unknown, scope: Scope): unknown {
  if (Array.isArray(value)) return value.map((item) => resolve(item, scope));
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).map(([key, member]) => [key, resolve(member, scope)] as const);
  const [name = '', argument] = entries[0] ?? [];
  if (entries.length !== 1 || !/^(Ref$|Fn::)/.test(name)) return Object.fromEntries(entries);
  const evaluate = FUNCTIONS[name];
  if (!evaluate) throw new Error(`The rig does not model ${name}`);
  return evaluate(argument as never, scope);
}

/** Every name that a part of a template refers to. */
export function referencesIn(value: unknown): string[] {
  return [...JSON.stringify(value ?? {}).matchAll(/(?:"Ref":"|"Fn::GetAtt":\["|\$\{)(\w+)/g)].map(
    ([, name = '']) => name,
  );
}
