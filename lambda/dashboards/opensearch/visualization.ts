import type { PlainMeasure } from '../description/view.ts';

/** The name of each measure in both of Dashboards' kinds of chart. */
export const AGGREGATIONS: Readonly<Record<PlainMeasure['of'], string>> = {
  count: 'count',
  average: 'avg',
  max: 'max',
  distinct: 'cardinality',
};

export function visualization(state: object): object {
  return { description: '', visState: JSON.stringify(state), uiStateJSON: '{}', version: 1 };
}
