import { parseDuration } from './units.ts';

/** A duration as the config spells it, in the largest unit that makes it whole. */
export function formatDuration(ms: number): string {
  for (const unit of ['d', 'h', 'm', 's']) {
    const amount = ms / (parseDuration(`1${unit}`) as number);
    if (Number.isInteger(amount)) return `${amount}${unit}`;
  }
  return `${ms}ms`;
}
