import type { Config } from '../config/schema.ts';
import type { Ledger } from './field-budget.ts';
import { IndexFields } from './index-fields.ts';
import { indexName, SHARED_STREAM } from './names.ts';
import type { Placement, Target } from './placement.ts';

/** Places events as an empty cluster would, for `preview` and `check`. */
export function offlinePlacement(config: Config): Placement {
  let ledger: Ledger = { budget: config.indices.fieldBudget, shared: true, entries: [] };
  const updateLedger = async (change: (current: Ledger) => Ledger): Promise<Ledger> => {
    ledger = change(ledger);
    return ledger;
  };
  const fields = new IndexFields({ updateLedger, map: async () => {} }, ledger);
  const target: Target = {
    index: indexName(config.indices.prefix, SHARED_STREAM, 'preview'),
    routing: undefined,
    requireAlias: false,
    fields: fields.fields,
    declare: (project, requests) => fields.declare(project, requests),
    hasRoom: (project) => fields.hasRoom(project),
  };
  return { targetFor: async () => target, invalidate: () => {} };
}
