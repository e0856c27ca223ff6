const KINDS: Readonly<Record<string, string>> = {
  keyword: 'string',
  text: 'string',
  match_only_text: 'string',
  long: 'number',
  double: 'number',
  boolean: 'boolean',
  date: 'date',
  ip: 'ip',
};

/** What both products call a mapping's type. Undefined for one that holds no values, such as `object`. */
export function fieldKind(mappedType: string): string | undefined {
  return KINDS[mappedType];
}
