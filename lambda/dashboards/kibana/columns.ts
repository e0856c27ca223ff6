/** The columns of a Lens layer, by id, in the order in which Lens nests them. */
import { TIMESTAMP } from '../../events/core-fields.ts';
import type { Grouping, Measure } from '../description/view.ts';
import { fieldKind } from '../field-kind.ts';
import { luceneQuery } from '../saved-object.ts';

export type Columns = Readonly<Record<string, object>>;

const OPERATIONS = { average: 'average', max: 'max', distinct: 'unique_count' } as const;
const COUNT = { operationType: 'count', sourceField: '___records___' };

export const TIME_COLUMN: object = {
  label: TIMESTAMP.path,
  dataType: 'date',
  operationType: 'date_histogram',
  sourceField: TIMESTAMP.path,
  isBucketed: true,
  scale: 'interval',
  params: { interval: 'auto', includeEmptyRows: true, dropPartials: false },
};

/** Ranked by the column with this id, else by the number of events. */
export function groupColumn({ field, size, label }: Grouping, rankedBy?: string): object {
  const order = rankedBy
    ? { orderBy: { type: 'column', columnId: rankedBy } }
    : { orderBy: { type: 'custom' }, orderAgg: numberColumn('Events', COUNT) };
  return {
    label,
    customLabel: true,
    dataType: fieldKind(field.type),
    operationType: 'terms',
    sourceField: field.path,
    isBucketed: true,
    scale: 'ordinal',
    params: { size, ...order, orderDirection: 'desc', otherBucket: false, missingBucket: false },
  };
}

export function measureColumns(id: string, measure: Measure): Columns {
  const { label } = measure;
  switch (measure.of) {
    case 'count':
      return { [id]: numberColumn(label, COUNT) };
    case 'share':
      return shareColumns(id, label, measure.matching);
    case 'percentile': {
      const params = { percentile: measure.percent };
      return { [id]: numberColumn(label, { operationType: 'percentile', sourceField: measure.field.path, params }) };
    }
    default:
      return { [id]: numberColumn(label, { operationType: OPERATIONS[measure.of], sourceField: measure.field.path }) };
  }
}

/** Lens parses a formula only in its editor. What it runs is the hidden columns that it saves beside it. */
function shareColumns(id: string, label: string, matching: string): Columns {
  const [part, whole, quotient] = [`${id}X0`, `${id}X1`, `${id}X2`];
  const formula = `count(lucene='${matching}') / count()`;
  const location = { min: 0, max: formula.length };
  const tinymathAst = { type: 'function', name: 'divide', args: [part, whole], location, text: formula };
  const hidden = `Part of ${label}`;
  const params = { emptyAsNull: false };
  return {
    [id]: numberColumn(label, {
      operationType: 'formula',
      params: { formula, isFormulaBroken: false, format: { id: 'percent', params: { decimals: 1 } } },
      references: [quotient],
    }),
    [part]: numberColumn(hidden, { ...COUNT, filter: luceneQuery(matching), params }),
    [whole]: numberColumn(hidden, { ...COUNT, params }),
    [quotient]: numberColumn(hidden, { operationType: 'math', params: { tinymathAst }, references: [part, whole] }),
  };
}

function numberColumn(label: string, operation: object): object {
  return { label, customLabel: true, dataType: 'number', isBucketed: false, scale: 'ratio', ...operation };
}
