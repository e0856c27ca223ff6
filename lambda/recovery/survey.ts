import type { Failure, FailureFilter } from './failure.ts';
import type { Places } from './places.ts';
import { type CauseSummary, Tally } from './tally.ts';
import { type WalkOptions, walk } from './walk.ts';

export interface Survey {
  readonly total: number;
  readonly causes: readonly CauseSummary[];
  /** About how many more there are: past the limit, or held by another reader of a queue. */
  readonly unexamined: number;
}

export interface SurveyOptions extends WalkOptions {
  onFailure?(failure: Failure): void;
}

/** Counts what was set aside, and leaves it all where it is. */
export async function surveyFailures(places: Places, filter: FailureFilter, options: SurveyOptions): Promise<Survey> {
  const tally = new Tally();
  const unexamined = await walk(places, filter, options, async (failure) => {
    tally.add(failure);
    options.onFailure?.(failure);
    return 'keep';
  });
  return { total: tally.total, causes: tally.causes, unexamined };
}
