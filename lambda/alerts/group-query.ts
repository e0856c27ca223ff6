import type { Alert } from '../config/alerts.ts';
import { fieldIs, fieldIsMissing } from '../search/query-text.ts';
import type { GroupValue } from './notice.ts';

/** A query for the events that have this value of the alert's `by`. */
export function withValue({ by }: Alert, value: GroupValue): string {
  if (!by) return '';
  return value === null ? fieldIsMissing(by) : fieldIs(by, value);
}
