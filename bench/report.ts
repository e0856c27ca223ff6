export interface Target {
  readonly claim: string;
  readonly measured: number;
  readonly holds: boolean;
}

/** What one suite found. Every row has the same keys, which are the column headings. */
export interface Report {
  readonly title: string;
  readonly rows: readonly Readonly<Record<string, string | number>>[];
  readonly targets: readonly Target[];
}

export function atLeast(subject: string, measured: number, least: number): Target {
  return { claim: `${subject}: at least ${least}`, measured, holds: measured >= least };
}

export function atMost(subject: string, measured: number, most: number): Target {
  return { claim: `${subject}: at most ${most}`, measured, holds: measured <= most };
}

export function under(subject: string, measured: number, limit: number): Target {
  return { claim: `${subject}: under ${limit}`, measured, holds: measured < limit };
}

export function formatReport({ title, rows, targets }: Report): string {
  const columns = Object.keys(rows[0] ?? {}).map((heading) => {
    const cells = [heading, ...rows.map((row) => formatCell(row[heading] ?? ''))];
    const width = Math.max(...cells.map((cell) => cell.length));
    return cells.map((cell) => (typeof rows[0]?.[heading] === 'number' ? cell.padStart(width) : cell.padEnd(width)));
  });
  const table = (columns[0] ?? []).map((_, line) => columns.map((cells) => cells[line]).join('  '));
  const verdicts = targets.map(
    ({ claim, measured, holds }) => `${holds ? 'holds ' : 'MISSED'}  ${claim} (${formatCell(measured)})`,
  );
  return [[title], table, verdicts].flatMap((lines) => (lines.length > 0 ? `${lines.join('\n')}\n` : [])).join('\n');
}

function formatCell(value: string | number): string {
  if (typeof value === 'string') return value;
  const digits = Number.isInteger(value) || Math.abs(value) >= 100 ? 0 : 2;
  return value.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits });
}
