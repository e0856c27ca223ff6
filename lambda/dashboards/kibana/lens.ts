import type { Chart, Table } from '../description/view.ts';
import { type Drawing, luceneQuery } from '../saved-object.ts';
import { type Columns, groupColumn, measureColumns, TIME_COLUMN } from './columns.ts';

const LAYER = { layerId: 'events', layerType: 'data' };

interface Layout {
  readonly visualizationType: string;
  readonly buckets: Columns;
  readonly visualization: object;
}

/** Lens draws every panel, since Kibana is phasing out its older kinds of chart. */
export function lens(view: Chart | Table, patternId: string): Drawing {
  const measureIds = view.measures.map((_, index) => measureId(index));
  const { visualizationType, buckets, visualization } =
    view.kind === 'table' ? tableLayout(view, measureIds) : chartLayout(view, measureIds);
  const measures = view.measures.map((measure, index) => measureColumns(measureId(index), measure));
  const columns: Columns = Object.assign({}, buckets, ...measures);
  const layer = { columns, columnOrder: Object.keys(columns), incompleteColumns: {} };
  const state = {
    datasourceStates: { formBased: { layers: { [LAYER.layerId]: layer } } },
    visualization,
    query: luceneQuery(view.query),
    filters: [],
    internalReferences: [],
    adHocDataViews: {},
  };
  return {
    attributes: { description: '', visualizationType, state },
    references: [{ name: `indexpattern-datasource-layer-${LAYER.layerId}`, type: 'index-pattern', id: patternId }],
  };
}

function measureId(index: number): string {
  return `measure${index}`;
}

function tableLayout({ by }: Table, measureIds: readonly string[]): Layout {
  const buckets = Object.fromEntries(by.map((group, index) => [`group${index}`, groupColumn(group, measureId(0))]));
  const columns = [...Object.keys(buckets), ...measureIds].map((columnId) => ({ columnId, isTransposed: false }));
  return { visualizationType: 'lnsDatatable', buckets, visualization: { ...LAYER, columns } };
}

function chartLayout({ kind, by }: Chart, accessors: readonly string[]): Layout {
  const seriesType = kind === 'bars' ? 'bar_stacked' : 'line';
  return {
    visualizationType: 'lnsXY',
    buckets: { ...(by && { group: groupColumn(by) }), time: TIME_COLUMN },
    visualization: {
      legend: { isVisible: true, position: 'right', showSingleSeries: true },
      valueLabels: 'hide',
      fittingFunction: 'None',
      axisTitlesVisibilitySettings: { x: false, yLeft: false, yRight: false },
      preferredSeriesType: seriesType,
      layers: [{ ...LAYER, seriesType, xAccessor: 'time', accessors, ...(by && { splitAccessor: 'group' }) }],
    },
  };
}
