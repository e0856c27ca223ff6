/**
 * Reads what an exported panel asks of the cluster, by the rules in each product's source and with no knowledge of the
 * description that it came from. Whatever it cannot follow throws.
 *
 * A reading is `{index, query, groups: [{field, size, rank}], timeField, measures}`, or for a saved search
 * `{index, query, columns, sort}`. A measure is `{type, field?, percent?}` or `{type: 'ratio', over, under}`.
 */
import assert from 'node:assert/strict';

const COUNT = { type: 'count' };
const LENS_OPERATIONS = { average: 'avg', max: 'max', unique_count: 'cardinality', percentile: 'percentile' };

export function readPanel(object, objects) {
  const pattern = (name) => {
    const { type, id } = object.references.find((reference) => reference.name === name);
    assert.equal(type, 'index-pattern');
    return objects.find((other) => other.type === type && other.id === id).attributes;
  };
  const { attributes } = object;
  if (object.type === 'lens') return readLens(attributes, pattern);
  const visState = JSON.parse(attributes.visState ?? '{}');
  if (visState.type === 'metrics') return readTsvb(visState.params);
  const source = JSON.parse(attributes.kibanaSavedObjectMeta.searchSourceJSON);
  assert.deepEqual(source.filter, []);
  const base = { index: pattern(source.indexRefName).title, query: lucene(source.query) };
  if (object.type === 'search') return { ...base, columns: attributes.columns, sort: attributes.sort };
  assert.equal(visState.type, 'table');
  return { ...base, ...readAggs(visState.aggs.filter(({ enabled }) => enabled)) };
}

function lucene({ language, query }) {
  assert.equal(language, 'lucene');
  return query || '*';
}

function readAggs(aggs) {
  const measure = ({ type, params }) => ({ type, field: params.field });
  const metrics = aggs.filter(({ schema }) => schema === 'metric');
  const groups = aggs
    .filter(({ schema }) => schema === 'bucket')
    .map(({ type, params }) => {
      assert.deepEqual([type, params.order], ['terms', 'desc']);
      return { field: params.field, size: params.size, rank: measure(metrics.find(({ id }) => id === params.orderBy)) };
    });
  return { groups, measures: metrics.map(measure) };
}

function readTsvb({ type, index_pattern, time_field, filter, series }) {
  assert.equal(type, 'timeseries');
  const [groups, ...others] = series.map(({ split_mode, terms_field, terms_size, terms_order_by }) => {
    if (split_mode === 'everything') return [];
    assert.deepEqual([split_mode, terms_order_by], ['terms', '_count']);
    return [{ field: terms_field, size: Number(terms_size), rank: COUNT }];
  });
  for (const other of others) assert.deepEqual(other, groups);
  // A series shows its last metric.
  const measures = series.map(({ metrics }) => {
    const { type, field, numerator, denominator, percentiles } = metrics.at(-1);
    if (type === 'filter_ratio') return { type: 'ratio', over: lucene(numerator), under: lucene(denominator) };
    return { type, field, percent: percentiles?.[0].value };
  });
  return { index: index_pattern, query: lucene(filter), groups, timeField: time_field, measures };
}

function readLens({ visualizationType, state }, pattern) {
  const isTable = { lnsDatatable: true, lnsXY: false }[visualizationType];
  assert.notEqual(isTable, undefined);
  const drawn = isTable ? state.visualization : state.visualization.layers[0];
  const { columns, columnOrder } = state.datasourceStates.formBased.layers[drawn.layerId];
  assert.deepEqual(columnOrder.toSorted(), Object.keys(columns).sort());
  const shown = isTable
    ? drawn.columns.map(({ columnId }) => columnId)
    : [drawn.splitAccessor ?? [], drawn.xAccessor, drawn.accessors].flat();
  const buckets = shown.filter((id) => columns[id].isBucketed);
  // Lens nests buckets in the order of `columnOrder`, where they come first.
  assert.deepEqual(columnOrder.slice(0, buckets.length), buckets);

  function measure({ operationType, sourceField, params, references, filter }) {
    assert.equal(filter, undefined);
    if (operationType === 'count') {
      assert.equal(sourceField, '___records___');
      return COUNT;
    }
    if (operationType !== 'formula') {
      return { type: LENS_OPERATIONS[operationType], field: sourceField, percent: params?.percentile };
    }
    const math = columns[references[0]];
    const { name, args } = math.params.tinymathAst;
    assert.deepEqual([math.operationType, name, math.references], ['math', 'divide', args]);
    const [over, under] = args.map((id) => {
      const { filter: own, ...column } = columns[id];
      assert.equal(measure(column), COUNT);
      return own ? lucene(own) : '*';
    });
    // The editor makes the hidden columns anew from this.
    assert.equal(params.formula, `count(lucene='${over}') / count()`);
    return { type: 'ratio', over, under };
  }

  const ofOperation = (operation) => buckets.map((id) => columns[id]).filter((c) => c.operationType === operation);
  return {
    index: pattern(`indexpattern-datasource-layer-${drawn.layerId}`).title,
    query: lucene(state.query),
    groups: ofOperation('terms').map(({ sourceField, params: { size, orderBy, orderAgg, orderDirection } }) => {
      assert.equal(orderDirection, 'desc');
      return {
        field: sourceField,
        size,
        rank: measure(orderBy.type === 'custom' ? orderAgg : columns[orderBy.columnId]),
      };
    }),
    timeField: ofOperation('date_histogram')[0]?.sourceField,
    measures: shown.filter((id) => !buckets.includes(id)).map((id) => measure(columns[id])),
  };
}
