import { describe, expect, it } from 'vitest';
import { PRODUCTS } from '../../../lambda/config/dashboards.ts';
import { parseConfig } from '../../../lambda/config/load.ts';
import { savedObjects } from '../../../lambda/dashboards/generate.ts';
import { readPanel } from '../../support/read-panel.ts';

const config = parseConfig({});
const COMMON = ['title', 'description', 'version', 'kibanaSavedObjectMeta'];
/** Dashboards maps these strictly, and refuses an object with any other. */
const DASHBOARDS_ATTRIBUTES = {
  search: [...COMMON, 'columns', 'sort', 'hits'],
  visualization: [...COMMON, 'visState', 'uiStateJSON', 'savedSearchRefName'],
  dashboard: [...COMMON, 'panelsJSON', 'optionsJSON', 'timeRestore', 'timeFrom', 'timeTo', 'refreshInterval', 'hits'],
};
const DASHBOARDS_VERSIONS = { 'index-pattern': '7.6.0', search: '7.9.3', visualization: '7.10.0', dashboard: '7.9.3' };

describe.each(PRODUCTS)('the objects for %s', (product) => {
  const objects = savedObjects(product, config);
  const dashboards = objects.filter(({ type }) => type === 'dashboard');

  it('have ids and titles of their own, and keep the ids that links hold', () => {
    expect(new Set(objects.map(({ id }) => id)).size).toBe(objects.length);
    expect(new Set(objects.map(({ attributes }) => attributes.title)).size).toBe(objects.length);
    expect([objects[0], ...dashboards].map(({ id }) => id)).toEqual(
      ['logs', 'overview', 'requests', 'lambda', 'security', 'log-quality'].map((name) => `logferry-${name}`),
    );
  });

  it('refer only to objects that come before them', () => {
    for (const [at, { references }] of objects.entries()) {
      const earlier = objects.slice(0, at).map(({ type, id }) => `${type} ${id}`);
      for (const { type, id } of references) expect(earlier).toContain(`${type} ${id}`);
    }
  });

  it('place each reference of a dashboard once, and fill the grid with no overlap', () => {
    for (const { attributes, references } of dashboards) {
      const panels = JSON.parse(attributes.panelsJSON);
      const nameOf = ({ panelIndex, panelRefName }) => (product === 'kibana' ? `${panelIndex}:` : '') + panelRefName;
      expect(panels.map(nameOf)).toEqual(references.map(({ name }) => name));
      const cells = panels.flatMap(({ gridData: { x, y, w, h } }) =>
        Array.from({ length: w * h }, (_, at) => (y + Math.floor(at / w)) * 48 + x + (at % w)),
      );
      expect(cells.sort((a, b) => a - b)).toEqual([...cells.keys()]);
    }
  });
});

it('asks the same of the cluster in both products', () => {
  const [kibana, opensearch] = PRODUCTS.map((product) => {
    const objects = savedObjects(product, config);
    return objects.slice(1).flatMap((object) => (object.type === 'dashboard' ? [] : readPanel(object, objects)));
  });
  expect(kibana).toEqual(opensearch);
});

it('gives Dashboards only the types, attributes and versions that it knows', () => {
  for (const { type, attributes, ...rest } of savedObjects('opensearch', config)) {
    expect(rest).toEqual({
      id: expect.any(String),
      references: expect.any(Array),
      migrationVersion: { [type]: DASHBOARDS_VERSIONS[type] ?? 'unknown' },
    });
    if (type === 'index-pattern') continue;
    expect(DASHBOARDS_ATTRIBUTES[type]).toEqual(expect.arrayContaining(Object.keys(attributes)));
  }
});

it('gives TSVB every setting that its schema requires', () => {
  const strings = (names) => Object.fromEntries(names.split(' ').map((name) => [name, expect.any(String)]));
  const states = savedObjects('opensearch', config).map(({ attributes }) => JSON.parse(attributes.visState ?? '{}'));
  const charts = states.filter(({ type }) => type === 'metrics');
  expect(charts).not.toEqual([]);
  for (const { params } of charts) {
    const required = strings('id type index_pattern interval axis_formatter axis_position axis_scale');
    expect(params).toMatchObject({ ...required, show_grid: 1, show_legend: 1, drop_last_bucket: 0 });
    for (const series of params.series) {
      expect(series).toMatchObject(strings('id axis_position chart_type color formatter split_mode stacked'));
    }
  }
});

it('gives Kibana versions of the major that both 8 and 9 import, and no legacy chart', () => {
  for (const object of savedObjects('kibana', config)) {
    expect(object).toMatchObject({
      coreMigrationVersion: '8.8.0',
      typeMigrationVersion: expect.stringMatching(/^8\.\d\.0$/),
    });
    expect(['index-pattern', 'search', 'lens', 'dashboard']).toContain(object.type);
  }
});
