import '../events/core-fields.ts';
// Each format defines its own fields as it loads.
import '../events/reader.ts';
import { definedFields, type Field } from '../events/field.ts';

/** Every field that each index maps from the start. */
export const CATALOG: readonly Field[] = [...definedFields()];
