import type { Product } from '../config/dashboards.ts';
import { TIMESTAMP } from '../events/core-fields.ts';
import * as ecs from '../events/ecs-fields.ts';
import { readPattern } from '../indices/names.ts';
import type { Dashboard, Panel } from './description/view.ts';
import { DASHBOARDS, PANELS } from './description/views.ts';
import { lens } from './kibana/lens.ts';
import { INDEX_PATTERN, objectId, type ViewSettings } from './object-ids.ts';
import { CATALOG_FIELDS } from './opensearch/field-list.ts';
import { dataTable } from './opensearch/table.ts';
import { timeSeries } from './opensearch/time-series.ts';
import { type Drawing, NO_SEARCH_SOURCE, type SavedObject, searchSource } from './saved-object.ts';

type ObjectType = 'index-pattern' | 'search' | 'chart' | 'dashboard';

interface Dialect {
  readonly chartType: string;
  /** The form that each type is written in. The product converts it from there, and refuses one newer than its own. */
  readonly versions: Readonly<Record<ObjectType, string>>;
}

const DIALECTS: Readonly<Record<Product, Dialect>> = {
  kibana: {
    chartType: 'lens',
    versions: { 'index-pattern': '8.0.0', search: '8.0.0', chart: '8.9.0', dashboard: '8.9.0' },
  },
  opensearch: {
    chartType: 'visualization',
    versions: { 'index-pattern': '7.6.0', search: '7.9.3', chart: '7.10.0', dashboard: '7.9.3' },
  },
};

const GRID_WIDTH = 48;
const ROW_HEIGHT = 15;
const PLAIN_NUMBER = { id: 'number', params: { pattern: '0' } };
const FIELD_FORMATS = {
  [ecs.EVENT_DURATION.path]: {
    id: 'duration',
    params: { inputFormat: 'nanoseconds', outputFormat: 'asMilliseconds', outputPrecision: 1, showSuffix: true },
  },
  [ecs.SOURCE_PORT.path]: PLAIN_NUMBER,
  [ecs.DESTINATION_PORT.path]: PLAIN_NUMBER,
  [ecs.PROCESS_PID.path]: PLAIN_NUMBER,
};

/** Every view in the form that a product imports. An object comes after those that it refers to. */
export function savedObjects(product: Product, config: ViewSettings): SavedObject[] {
  const { chartType, versions } = DIALECTS[product];
  const saved = (kind: ObjectType, name: string, title: string, { attributes, references }: Drawing): SavedObject => {
    const type = kind === 'chart' ? chartType : kind;
    const version =
      product === 'kibana'
        ? { coreMigrationVersion: '8.8.0', typeMigrationVersion: versions[kind] }
        : { migrationVersion: { [type]: versions[kind] } };
    return { type, id: objectId(config, name), attributes: { title, ...attributes }, references, ...version };
  };
  const titled = (title: string): string => `[${config.indices.prefix}] ${title}`;
  return [
    saved('index-pattern', INDEX_PATTERN, readPattern(config), indexPattern(product)),
    ...PANELS.map((view) =>
      saved(view.kind === 'search' ? 'search' : 'chart', view.name, titled(view.title), panel(product, config, view)),
    ),
    ...DASHBOARDS.map((view) => saved('dashboard', view.name, titled(view.title), dashboard(product, config, view))),
  ];
}

function indexPattern(product: Product): Drawing {
  // Kibana asks the cluster for the fields; Dashboards goes by this list.
  const fields = JSON.stringify(product === 'kibana' ? [] : CATALOG_FIELDS);
  return {
    attributes: { timeFieldName: TIMESTAMP.path, fields, fieldFormatMap: JSON.stringify(FIELD_FORMATS) },
    references: [],
  };
}

function panel(product: Product, config: ViewSettings, view: Panel): Drawing {
  const patternId = objectId(config, INDEX_PATTERN);
  if (view.kind === 'search') {
    const { attributes, references } = searchSource(view.query, patternId);
    const columns = view.columns.map(({ path }) => path);
    const sort = [[TIMESTAMP.path, view.order]];
    return { attributes: { description: view.description, columns, sort, ...attributes }, references };
  }
  if (product === 'kibana') return lens(view, patternId);
  return view.kind === 'table' ? dataTable(view, patternId) : timeSeries(view, readPattern(config));
}

function dashboard(product: Product, config: ViewSettings, { description, rows }: Dashboard): Drawing {
  const { chartType, versions } = DIALECTS[product];
  const cells = rows.flatMap((row, rowIndex) =>
    row.map(({ kind, name, title }, column) => {
      const type = kind === 'search' ? 'search' : chartType;
      const w = GRID_WIDTH / row.length;
      const panelRefName = `panel_${name}`;
      return {
        placed: {
          version: versions.dashboard,
          panelIndex: name,
          gridData: { x: column * w, y: rowIndex * ROW_HEIGHT, w, h: ROW_HEIGHT, i: name },
          title,
          embeddableConfig: { title },
          panelRefName,
          ...(product === 'kibana' && { type }),
        },
        // Kibana finds a panel's references by its index in front.
        reference: {
          name: `${product === 'kibana' ? `${name}:` : ''}${panelRefName}`,
          type,
          id: objectId(config, name),
        },
      };
    }),
  );
  return {
    attributes: {
      description,
      panelsJSON: JSON.stringify(cells.map(({ placed }) => placed)),
      optionsJSON: JSON.stringify({ useMargins: true, hidePanelTitles: false }),
      timeRestore: false,
      version: 1,
      ...NO_SEARCH_SOURCE,
    },
    references: cells.map(({ reference }) => reference),
  };
}
