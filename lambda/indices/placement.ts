import type { DeclaredFields, FieldRequest } from '../documents/declared-fields.ts';
import type { Source } from '../records/source.ts';

/** Where some of a source's events are written. */
export interface Target {
  /** The name to write to. */
  readonly index: string;
  readonly routing: string | undefined;
  /** The write is refused unless `index` is an alias, so that it can never recreate a deleted index. */
  readonly requireAlias: boolean;
  /** The fields declared in the index so far. The same instance for every target in one index. */
  readonly fields: DeclaredFields;
  /**
   * Declares as many of the fields as the budget allows, parents first, and adds to `fields` these and whatever others
   * have declared. Afterwards each requested path is either declared, perhaps with another type, or out of budget.
   */
  declare(project: string, requests: readonly FieldRequest[]): Promise<void>;
  /** Whether the project may still declare a field here, as far as is known without asking the cluster. */
  hasRoom(project: string): boolean;
  /** Present on a target for late events: which of these ids are already stored in the index that they belong to. */
  readonly findStored?: ((ids: readonly string[]) => Promise<ReadonlySet<string>>) | undefined;
}

export interface Placement {
  /** The target for a source's events of one UTC day of source time, ready to be written to. Cached, so cheap. */
  targetFor(source: Source, epochDay: number, dataset: string): Promise<Target>;
  /** The target refused a write as missing, closed or read-only: the next `targetFor` must look again. */
  invalidate(target: Target): void;
}
