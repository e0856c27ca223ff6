/** Dashboards keeps a list of fields in the index pattern, and cannot filter or chart one that is not on it. */
import { type Cluster, call } from '../../cluster/cluster.ts';
import { CATALOG } from '../../documents/catalog.ts';
import { ANY_VALUE, type Mapping, mappingOf } from '../../indices/mapping.ts';
import { fieldKind } from '../field-kind.ts';
import type { SavedObject } from '../saved-object.ts';

export interface ListedField {
  readonly name: string;
  readonly type: string | undefined;
  readonly esTypes: readonly string[];
  readonly count: number;
  readonly scripted: boolean;
  readonly searchable: boolean;
  readonly aggregatable: boolean;
  readonly readFromDocValues: boolean;
}

const META_FIELDS = ['_id', '_index', '_source'].map((name) => ({
  ...listed(name, [name], name === '_index'),
  type: name === '_source' ? name : 'string',
  searchable: name !== '_source',
  readFromDocValues: false,
}));

export const CATALOG_FIELDS: readonly ListedField[] = [...META_FIELDS, ...listedIn(mappingOf(CATALOG))].sort(byName);

/** The fields that the indices map now. */
export async function mappedFields(cluster: Cluster, indexPattern: string): Promise<ListedField[]> {
  const { fields } = await call<{ fields: Record<string, Record<string, { aggregatable: boolean }>> }>(cluster, {
    method: 'GET',
    path: `/${indexPattern}/_field_caps`,
    query: { fields: '*', ignore_unavailable: true },
  });
  return Object.entries(fields).flatMap(([name, byType]) => {
    const types = Object.keys(byType).filter(fieldKind).sort();
    const aggregatable = Object.values(byType).every((capabilities) => capabilities.aggregatable);
    return types.length === 0 || name === ANY_VALUE || name.startsWith('_') ? [] : [listed(name, types, aggregatable)];
  });
}

/** The same object if its list is up to date. Scripted fields, formats and all else that users set there stay. */
export function withFields(pattern: SavedObject, current: readonly ListedField[]): SavedObject {
  const before: ListedField[] = JSON.parse(String(pattern.attributes.fields ?? '[]'));
  const fields = new Map(before.map((field) => [field.name, field]));
  const changed = current.filter(({ name, type }) => !fields.get(name)?.scripted && fields.get(name)?.type !== type);
  if (changed.length === 0) return pattern;
  for (const field of changed) fields.set(field.name, { ...field, count: fields.get(field.name)?.count ?? 0 });
  return {
    ...pattern,
    attributes: { ...pattern.attributes, fields: JSON.stringify([...fields.values()].sort(byName)) },
  };
}

function listedIn({ properties = {} }: Mapping, prefix = ''): ListedField[] {
  return Object.entries(properties).flatMap(([name, child]) => {
    const { type = 'object' } = child;
    if (type === 'object') return listedIn(child, `${prefix}${name}.`);
    const lacksDocValues = 'doc_values' in child && child.doc_values === false;
    return [listed(prefix + name, [type], !type.endsWith('text') && !lacksDocValues)];
  });
}

function listed(name: string, esTypes: readonly string[], aggregatable: boolean): ListedField {
  const [type, ...others] = new Set(esTypes.map(fieldKind));
  return {
    name,
    type: others.length > 0 ? 'conflict' : type,
    esTypes,
    count: 0,
    scripted: false,
    searchable: true,
    aggregatable,
    readFromDocValues: aggregatable && others.length === 0,
  };
}

function byName(a: ListedField, b: ListedField): number {
  return a.name < b.name ? -1 : 1;
}
