import type { PollingConfig } from '../config/polling.ts';

/** The schedule fires once a minute, give or take. */
const JITTER_MS = 20_000;

export function isPollDue({ every }: PollingConfig, lastStartedAt: number, now: number): boolean {
  return now - lastStartedAt >= every - JITTER_MS;
}
