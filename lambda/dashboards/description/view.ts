/** The terms in which views are described, for either product. Every query is in Lucene's syntax. */
import type { Field } from '../../events/field.ts';

interface Labelled {
  readonly label: string;
}

/** What both products can show in a table, and rank its rows by. */
export type PlainMeasure = Labelled &
  ({ readonly of: 'count' } | { readonly of: 'average' | 'max' | 'distinct'; readonly field: Field });

export type Measure =
  | PlainMeasure
  | (Labelled & { readonly of: 'percentile'; readonly field: Field; readonly percent: number })
  /** The events of a group that match, over all the events of that same group. */
  | (Labelled & { readonly of: 'share'; readonly matching: string });

/** The top values of a field. */
export interface Grouping extends Labelled {
  readonly field: Field;
  readonly size: number;
}

interface View {
  /** Part of the saved object's id, so it never changes. */
  readonly name: string;
  readonly title: string;
  readonly query: string;
}

/** Measures over time, for the groups with the most events. */
export interface Chart extends View {
  readonly kind: 'lines' | 'bars';
  readonly by?: Grouping;
  readonly measures: readonly Measure[];
}

/** Rows are ranked by the first measure. */
export interface Table extends View {
  readonly kind: 'table';
  readonly by: readonly Grouping[];
  readonly measures: readonly PlainMeasure[];
}

export interface Search extends View {
  readonly kind: 'search';
  readonly description: string;
  readonly columns: readonly Field[];
  readonly order: 'asc' | 'desc';
}

export type Panel = Chart | Table | Search;

export interface Dashboard {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  /** The panels of a row share its width. */
  readonly rows: readonly (readonly Panel[])[];
}

export function count(label: string): PlainMeasure {
  return { of: 'count', label };
}

export function percentiles(field: Field): Measure[] {
  return [50, 95, 99].map((percent) => ({ of: 'percentile', field, percent, label: `p${percent}` }));
}

export function top(size: number, field: Field, label: string): Grouping {
  return { field, size, label };
}
