import { type Cluster, call } from '../cluster/cluster.ts';
import { CATALOG } from '../documents/catalog.ts';
import { DeclaredFields, type DeclaredType } from '../documents/declared-fields.ts';
import type { IndexContext } from './context.ts';
import { type Ledger, ledgerFields } from './field-budget.ts';
import type { IndexRecord } from './index-record.ts';
import { readMapping } from './inspect.ts';
import { ANY_VALUE, DEFAULT_FIELDS, type MappedField, mappingOf, missingFrom, typesIn } from './mapping.ts';
import { writeAlias } from './names.ts';
import { putSettings } from './settings.ts';

const NUMERIC = /^(?:long|integer|short|byte|double|\w*float)$/;

export function updateLedger(
  context: IndexContext,
  record: IndexRecord,
  change: (ledger: Ledger) => Ledger,
): Promise<Ledger> {
  const empty: Ledger = {
    budget: context.config.indices.fieldBudget,
    shared: record.project === undefined,
    entries: [],
  };
  return context.ledgers.update(record.name, (ledger = empty) => change(ledger));
}

export async function putFields(cluster: Cluster, index: string, fields: readonly MappedField[]): Promise<void> {
  await call(cluster, { method: 'PUT', path: `/${index}/_mapping`, body: mappingOf(fields) });
}

/** Makes the mapping hold all of the catalog and the ledger, and the ledger all else that is mapped. Returns the ledger. */
export async function reconcileMapping(context: IndexContext, record: IndexRecord): Promise<Ledger> {
  const { cluster } = context;
  const alias = writeAlias(record.name);
  const types = typesIn((await readMapping(cluster, alias)) ?? {});
  const ledger = await updateLedger(context, record, (current) => withUnlisted(current, types));
  const newInCatalog = missingFrom(types, CATALOG);
  // The ledger comes first: a field that a later release defines may have been declared before.
  const missing = [...missingFrom(types, ledgerFields(ledger)), ...newInCatalog];
  if (newInCatalog.length > 0) await putSettings(cluster, alias, { 'index.query.default_field': DEFAULT_FIELDS });
  if (missing.length > 0) await putFields(cluster, alias, missing);
  return ledger;
}

/** Fields that were mapped by hand or by another release, or whose ledger was lost, could not be declared again. */
function withUnlisted(ledger: Ledger, types: ReadonlyMap<string, string>): Ledger {
  const builtIn = new DeclaredFields();
  const listed = new Set([ANY_VALUE, ...ledger.entries.map(([path]) => path)]);
  const unlisted = [...types]
    .filter(([path]) => !listed.has(path) && !builtIn.find(path))
    .map(([path, type]) => [path, declaredType(type), ''] as const);
  return unlisted.length === 0 ? ledger : { ...ledger, entries: [...ledger.entries, ...unlisted] };
}

function declaredType(engineType: string): DeclaredType {
  if (engineType === 'object' || engineType === 'boolean') return engineType;
  return NUMERIC.test(engineType) ? 'double' : 'keyword';
}
