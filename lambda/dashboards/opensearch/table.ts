import type { Table } from '../description/view.ts';
import { type Drawing, searchSource } from '../saved-object.ts';
import { AGGREGATIONS, visualization } from './visualization.ts';

/** A classic data table, whose cells filter the dashboard. */
export function dataTable({ title, query, by, measures }: Table, patternId: string): Drawing {
  const metrics = measures.map((measure) => ({
    type: AGGREGATIONS[measure.of],
    schema: 'metric',
    params: { ...('field' in measure && { field: measure.field.path }), customLabel: measure.label },
  }));
  const buckets = by.map(({ field, size, label }) => ({
    type: 'terms',
    schema: 'bucket',
    params: {
      field: field.path,
      size,
      orderBy: '1',
      order: 'desc',
      otherBucket: false,
      missingBucket: false,
      customLabel: label,
    },
  }));
  const aggs = [...metrics, ...buckets].map((agg, index) => ({ id: String(index + 1), enabled: true, ...agg }));
  const params = {
    perPage: 10,
    showPartialRows: false,
    showMetricsAtAllLevels: false,
    showTotal: false,
    totalFunc: 'sum',
    percentageCol: '',
  };
  const { attributes, references } = searchSource(query, patternId);
  return { attributes: { ...visualization({ title, type: 'table', aggs, params }), ...attributes }, references };
}
