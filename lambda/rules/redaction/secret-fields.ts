import { DATASET, ENVIRONMENT, LOG_LEVEL, PROJECT, SOURCE_FIELDS } from '../../events/core-fields.ts';
import { definedFields, type Field } from '../../events/field.ts';
import { keyOf } from '../../json/key.ts';
import type { Policy } from './policy.ts';

/** The fields that the pipeline, and not the line, fills with text. */
const PIPELINE_FIELDS: ReadonlySet<Field> = new Set([...SOURCE_FIELDS, PROJECT, ENVIRONMENT, DATASET, LOG_LEVEL]);

/** Defined keywords that hold free text. The others hold ids, codes and addresses, too many to read on every event. */
const FREE_TEXT = /ur[il]$|^url\.(?:path|query|full|original)|referr?er|request$|message|command|statement/;

export type Content = 'pipeline' | 'date' | 'free text' | 'value';

const contents: (Content | undefined)[] = definedFields().map(() => undefined);
const fieldsByPolicy = new WeakMap<Policy, readonly Field[]>();

export function contentOf(field: Field): Content {
  const content = contents[field.slot] ?? findContent(field);
  contents[field.slot] = content;
  return content;
}

function findContent(field: Field): Content {
  if (PIPELINE_FIELDS.has(field)) return 'pipeline';
  if (field.type === 'date') return 'date';
  return field.type === 'text' || (field.type === 'keyword' && FREE_TEXT.test(field.path)) ? 'free text' : 'value';
}

/** The defined fields that a policy hides. */
export function secretFieldsOf(policy: Policy): readonly Field[] {
  return fieldsByPolicy.getOrInsertComputed(policy, () =>
    definedFields().filter((field) => isSecretField(field, policy)),
  );
}

export function isSecretField(field: Field, policy: Policy): boolean {
  return field.type !== 'date' && isSecretPath(field.path, !PIPELINE_FIELDS.has(field), policy);
}

export function isSecretPath(path: string, byName: boolean, policy: Policy): boolean {
  return policy.paths.get(path) ?? (byName && policy.judge(keyOf(path)) !== 'none');
}
