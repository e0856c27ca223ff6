// Control characters other than tab and line feed, and the marks that reorder text.
const ACTS_ON_TERMINAL = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Spells out the characters that a terminal would act on, as JSON would. */
export function printable(text: string): string {
  return text.replace(ACTS_ON_TERMINAL, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function printJson(value: object): void {
  process.stdout.write(`${printable(JSON.stringify(value, undefined, 2))}\n`);
}

export function printError(error: unknown): void {
  process.stderr.write(`logferry: ${printable(error instanceof Error ? error.message : String(error))}\n`);
}

export function formatCount(count: number): string {
  // `toLocaleString` would load the locale data, which takes longer than most commands.
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** Such as `1 event` or `1,200 events`. */
export function countOf(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}
