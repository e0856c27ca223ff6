import { type CanaryConfig, LONGEST_OBJECTIVE_MS } from '../config/health.ts';
import type { Config } from '../config/schema.ts';

/** For CloudWatch to deliver and a quiet queue to be polled. */
const TRANSIT_MS = 120_000;
const LONGEST_WAIT_MS = 13 * 60_000;

export interface Objectives extends CanaryConfig {
  readonly searchableWithin: number;
  /** How long a run waits for its line. */
  readonly giveUpAfter: number;
}

/** Undefined if the canary is off. */
export function objectivesOf({ health: { canary }, indices, consumer }: Config): Objectives | undefined {
  if (!canary) return undefined;
  const usual = Math.min(TRANSIT_MS + indices.refreshInterval + consumer.batchWindow, LONGEST_OBJECTIVE_MS);
  const { searchableWithin = usual } = canary;
  return { ...canary, searchableWithin, giveUpAfter: Math.min(2 * searchableWithin, LONGEST_WAIT_MS) };
}
