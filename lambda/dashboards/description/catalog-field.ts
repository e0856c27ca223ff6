import { CATALOG } from '../../documents/catalog.ts';
import type { Field } from '../../events/field.ts';

/** A field that only one format fills, and so has no constant. */
export function catalogField(path: string): Field {
  const field = CATALOG.find((candidate) => candidate.path === path);
  if (!field) throw new Error(`a view needs the field ${path}, which no format defines`);
  return field;
}
