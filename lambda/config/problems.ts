import { closest, distance } from 'fastest-levenshtein';
import type { z } from 'zod';

export type KeyPath = readonly PropertyKey[];

export interface Place {
  readonly file: string;
  readonly line: number;
}

export interface ConfigProblem {
  readonly path: KeyPath;
  /** What would work. */
  readonly message: string;
  readonly given?: unknown;
  readonly place?: Place | undefined;
}

/** Everything that is wrong with a config, one line each. */
export class ConfigError extends Error {
  override readonly name = 'ConfigError';
  readonly problems: readonly ConfigProblem[];

  constructor(problems: readonly ConfigProblem[]) {
    const count = problems.length === 1 ? 'an error' : `${problems.length} errors`;
    super([`the config has ${count}:`, ...problems.map(describeProblem)].join('\n  '));
    this.problems = problems;
  }
}

const LONGEST_QUOTED_VALUE = 80;
const SECRET_KEY = /secret|passw|token|apikey|api_key|auth|webhook|slack|credential/i;
const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: 'text (in quotes, if it looks like something else)',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'keys and values',
  record: 'keys and values',
};

function describeProblem({ path, message, given, place }: ConfigProblem): string {
  const key = path.map((part, at) => (typeof part === 'number' ? `[${part}]` : `${at ? '.' : ''}${String(part)}`));
  const subject = `${key.join('')}${given === undefined ? '' : ` is ${quote(given, path)}`}`;
  return [place && `${place.file}:${place.line}`, subject, message].filter(Boolean).join(': ');
}

/** Errors end up in CI logs, so a value that may be a secret is described and not shown. */
function quote(value: unknown, path: KeyPath): string {
  if (value === null) return 'empty';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a section';
  if (path.at(-1) !== 'type' && path.some((part) => SECRET_KEY.test(String(part)))) return 'set (not shown)';
  if (typeof value !== 'string') return String(value);
  const shown = value.replace(/^(\s*\w+:\/\/)?.*:.*@/s, '$1***@').replace(/(\/\/[^?#]*[?#]).+/s, '$1***');
  return JSON.stringify(shown.length > LONGEST_QUOTED_VALUE ? `${shown.slice(0, LONGEST_QUOTED_VALUE)}...` : shown);
}

export function suggestKey(key: string, known: readonly string[]): string {
  if (known.length === 0) return 'unknown key: nothing can be set here';
  const folded = known.map((name) => name.toLowerCase());
  const nearest = closest(key.toLowerCase(), folded);
  const isNear = distance(key.toLowerCase(), nearest) <= Math.max(2, key.length / 3);
  return `unknown key: ${isNear ? `did you mean ${known[folded.indexOf(nearest)]}?` : `use ${known.join(', ')}`}`;
}

/** Words zod's own findings as advice. A message that a schema gives takes precedence. */
export function adviceFor(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return `use ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      return `use ${issue.values.join(' or ')}`;
    case 'too_small':
      return `use at least ${issue.minimum}${unitOf(issue.origin)}`;
    case 'too_big':
      return `use at most ${issue.maximum}${unitOf(issue.origin)}`;
    case 'not_multiple_of':
      return `use a multiple of ${issue.divisor}`;
    case 'invalid_union':
      return Array.isArray(issue.options) ? `use ${issue.options.join(' or ')}` : undefined;
    case 'unrecognized_keys': {
      // Only here is the schema at hand. `problemsOf` pairs these lines with the keys.
      const known = Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {});
      return issue.keys.map((key) => suggestKey(key, known)).join('\n');
    }
    default:
      return undefined;
  }
}

function unitOf(origin: string): string {
  return { array: ' item(s)', string: ' character(s)' }[origin] ?? '';
}

export function problemsOf(issues: readonly z.core.$ZodIssue[], input: unknown, base: KeyPath = []): ConfigProblem[] {
  return issues.flatMap((issue): ConfigProblem[] => {
    const path = [...base, ...issue.path];
    if (issue.code === 'unrecognized_keys') {
      const advice = issue.message.split('\n');
      return issue.keys.map((key, at) => ({ path: [...path, key], message: advice[at] ?? issue.message }));
    }
    if (issue.code === 'invalid_key') return problemsOf(issue.issues, undefined, path);
    if (issue.code === 'invalid_union' && issue.errors.length > 0 && issue.message === 'Invalid input') {
      return problemsOf(likeliestBranch(issue.errors), input, path);
    }
    const given = path.reduce<unknown>((value, key) => (value as Record<PropertyKey, unknown> | null)?.[key], input);
    const isMissing = given === undefined && input !== undefined;
    return [{ path, given, message: isMissing ? `missing: ${issue.message}` : issue.message }];
  });
}

/** Of the forms that a value may take, the one whose type it has, else the last. */
function likeliestBranch(branches: readonly z.core.$ZodIssue[][]): readonly z.core.$ZodIssue[] {
  const hasRightType = (issues: readonly z.core.$ZodIssue[]): boolean =>
    !issues.some(({ code, path }) => code === 'invalid_type' && path.length === 0);
  return branches.filter(hasRightType).sort((a, b) => a.length - b.length)[0] ?? branches.at(-1) ?? [];
}
