import type { ImmediateAlert } from '../../config/alerts.ts';
import * as core from '../../events/core-fields.ts';
import { type Field, findField } from '../../events/field.ts';
import { type Condition, compileConditions } from '../../rules/matching/conditions.ts';
import { SOURCE_ATTRIBUTES, type SourceAttribute } from '../../rules/matching/source-matcher.ts';
import type { Hint } from '../../rules/matching/value-index.ts';
import { fieldIs, fieldLike } from '../../search/query-text.ts';
import { anyOf, inProjects } from '../../search/selection.ts';

/** Where a document keeps each name of its source. */
export const SOURCE_FIELD: Readonly<Record<SourceAttribute, Field>> = {
  logGroup: core.LOG_GROUP,
  logStream: core.LOG_STREAM,
  bucket: core.BUCKET,
  key: core.OBJECT_KEY,
  account: core.ACCOUNT,
  region: core.REGION,
  file: core.FILE_PATH,
};

/** All that the alert asks of an event, beside its source. */
export function conditionsOf({ match, projects }: ImmediateAlert): Condition[] {
  const ofProject = projects.length > 0 ? compileConditions({ [core.PROJECT.path]: { like: projects } }) : [];
  return [...ofProject, ...compileConditions(match.fields ?? {})];
}

/** Queries that find every event that the alert matches. They find others too, where a query cannot say the same. */
export function roughQueries({ match, projects }: ImmediateAlert): string[] {
  const ofSource = SOURCE_ATTRIBUTES.map((attribute) =>
    eitherOrAll(
      match[attribute]?.map((test) =>
        typeof test === 'string' ? fieldLike(SOURCE_FIELD[attribute].path, test.replace(/\{\w+\}/g, '*')) : '',
      ) ?? [],
    ),
  );
  const ofFields = compileConditions(match.fields ?? {}).map(({ subject, hints }) =>
    eitherOrAll(hints.map((hint) => queryFor(findField(subject), hint))),
  );
  return [inProjects(projects), ...ofSource, ...ofFields];
}

function eitherOrAll(queries: readonly string[]): string {
  return queries.includes('') ? '' : anyOf(queries);
}

/** Only a defined field is sure to be indexed, and as the same type everywhere. */
function queryFor(field: Field | undefined, hint: Hint): string {
  if (field?.type === 'keyword') return 'equals' in hint && hint.equals ? fieldIs(field.path, hint.equals) : '';
  if (field?.type !== 'long' && field?.type !== 'double') return '';
  if ('atLeast' in hint) return `${field.path}:[${hint.atLeast} TO *]`;
  if ('atMost' in hint) return `${field.path}:[* TO ${hint.atMost}]`;
  return 'equals' in hint && /^\d+$/.test(hint.equals) ? `${field.path}:${hint.equals}` : '';
}
