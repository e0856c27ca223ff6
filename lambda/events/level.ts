export const LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal'] as const;
export type Level = (typeof LEVELS)[number];

const SPELLINGS: Readonly<Record<Level, string>> = {
  info: 'info information informational inf notice',
  debug: 'debug dbug dbg debu fine verbose',
  warn: 'warn warning wrn',
  error: 'error err erro eror severe fail dpanic',
  trace: 'trace trce trc finest finer silly vrb',
  fatal: 'fatal ftl fata critical crit alert emerg emergency panic',
};
const SYSLOG_SEVERITIES: readonly Level[] = ['fatal', 'fatal', 'fatal', 'error', 'warn', 'info', 'info', 'debug'];
const LONGEST_NAME = 16;

/** Every name that `normalizeLevel` knows, in lower case. The commonest are first, for patterns made of them. */
export const LEVEL_NAMES: readonly string[] = Object.values(SPELLINGS).flatMap((names) => names.split(' '));

/** Those names in lower and in upper case. */
export const LEVELS_BY_NAME: ReadonlyMap<string, Level> = new Map<string, Level>(
  LEVELS.flatMap((level) =>
    SPELLINGS[level].split(' ').flatMap((name) => [[name, level] as const, [name.toUpperCase(), level] as const]),
  ),
);

/** The level for a name in any letter case, a syslog severity (0 to 7) or a pino or bunyan number (10 to 60). */
export function normalizeLevel(value: string | number): Level | undefined {
  if (typeof value === 'number') return SYSLOG_SEVERITIES[value] ?? LEVELS[value / 10 - 1];
  const exact = LEVELS_BY_NAME.get(value);
  if (exact || value.length > LONGEST_NAME) return exact;
  const name = value.trim().toLowerCase();
  return /^\d\d?$/.test(name) ? normalizeLevel(Number(name)) : LEVELS_BY_NAME.get(name);
}
