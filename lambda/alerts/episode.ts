import type { GroupValue } from './notice.ts';

/** One stretch of firing, as `alerts test` finds it. */
export interface Episode {
  readonly value: GroupValue;
  readonly firedAt: number;
  /** Undefined if it still fires at the end. */
  resolvedAt?: number | undefined;
  summary: string;
}
