import type { IndexContext } from '../../indices/context.ts';
import type { IndexFacts } from '../../indices/inspect.ts';
import type { IndexView } from '../survey.ts';

/** `moved`: the action is not finished, and its next step can follow at once. */
export type Progress = 'done' | 'moved' | { readonly waitingFor: string };

export interface StepContext extends IndexContext {
  /** The indices whose merge was asked for in this run. One that is queued does not show in the statistics. */
  readonly merging: Set<string>;
}

/** The view of an index that is in the cluster. */
export type LocalView = IndexView & { readonly facts: IndexFacts };
