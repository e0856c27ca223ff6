import { TIMESTAMP } from '../../events/core-fields.ts';
import { EVENT_DURATION } from '../../events/ecs-fields.ts';
import type { Chart, Measure } from '../description/view.ts';
import { type Drawing, luceneQuery, NO_SEARCH_SOURCE } from '../saved-object.ts';
import { AGGREGATIONS, visualization } from './visualization.ts';

const COLOURS = ['#54b399', '#d6bf57', '#e7664c'];

/** A TSVB chart, which can divide one count by another within each group. It names its indices by their pattern. */
export function timeSeries(chart: Chart, indexPattern: string): Drawing {
  const params = {
    id: chart.name,
    type: 'timeseries',
    index_pattern: indexPattern,
    time_field: TIMESTAMP.path,
    interval: 'auto',
    filter: luceneQuery(chart.query),
    series: chart.measures.map((measure, index) => series(chart, measure, index)),
    // The newest bucket is where a failure shows first.
    drop_last_bucket: 0,
    axis_formatter: 'number',
    axis_position: 'left',
    axis_scale: 'normal',
    axis_min: 0,
    show_grid: 1,
    show_legend: 1,
    tooltip_mode: 'show_all',
  };
  const state = { title: chart.title, type: 'metrics', aggs: [], params };
  return { attributes: { ...visualization(state), ...NO_SEARCH_SOURCE }, references: [] };
}

function series({ kind, by }: Chart, measure: Measure, index: number): object {
  const split = by
    ? { split_mode: 'terms', terms_field: by.field.path, terms_size: String(by.size), terms_order_by: '_count' }
    : { split_mode: 'everything' };
  const look =
    kind === 'bars'
      ? { chart_type: 'bar', stacked: 'stacked', fill: 1, line_width: 0, point_size: 0 }
      : { chart_type: 'line', stacked: 'none', fill: 0, line_width: 2, point_size: 1 };
  return {
    id: `series${index}`,
    label: measure.label,
    metrics: [{ id: `measure${index}`, ...metric(measure) }],
    ...format(measure),
    ...split,
    ...look,
    color: COLOURS[index % COLOURS.length],
    split_color_mode: by ? 'rainbow' : 'gradient',
    axis_position: 'left',
    separate_axis: 0,
  };
}

function metric(measure: Measure): object {
  switch (measure.of) {
    case 'count':
      return { type: 'count' };
    case 'share':
      return { type: 'filter_ratio', numerator: luceneQuery(measure.matching), denominator: luceneQuery('*') };
    case 'percentile': {
      const percentiles = [{ id: measure.label, mode: 'line', shade: 0.2, value: measure.percent }];
      return { type: 'percentile', field: measure.field.path, percentiles };
    }
    default:
      return { type: AGGREGATIONS[measure.of], field: measure.field.path };
  }
}

/** TSVB ignores the formats of the index pattern. */
function format(measure: Measure): object {
  if (measure.of === 'share') return { formatter: 'percent' };
  const isDuration = 'field' in measure && measure.field === EVENT_DURATION;
  return isDuration ? { formatter: 'ns,ms,1', value_template: '{{value}} ms' } : { formatter: 'number' };
}
