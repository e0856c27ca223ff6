import { styleText } from 'node:util';
import { formatDuration } from '../../lambda/config/units.ts';
import type { Histogram } from '../../lambda/search/histogram.ts';
import { formatCount } from '../support/terminal.ts';

const EIGHTHS = ' ▁▂▃▄▅▆▇█';
const ROWS = 3;

export function formatMoment(epochMs: number): string {
  return `${new Date(epochMs).toISOString().slice(0, 19)}Z`;
}

/** For standard error. A bar with any match at all is never blank. */
export function drawChart({ start, barMs, counts }: Histogram): string {
  const peak = Math.max(...counts);
  const rows = Array.from({ length: ROWS }, (_, row) => {
    const below = (ROWS - 1 - row) * 8;
    const bars = counts.map((count) => EIGHTHS[Math.min(8, Math.max(0, Math.ceil((count / peak) * ROWS * 8) - below))]);
    return `│${styleText('blue', bars.join(''), { stream: process.stderr })}`;
  });
  const span = `${formatMoment(start)} to ${formatMoment(start + barMs * counts.length)}`;
  return [
    ...rows,
    `└${'─'.repeat(counts.length)}`,
    ` ${span}, ${formatDuration(barMs)} a bar, peak ${formatCount(peak)}`,
  ].join('\n');
}
