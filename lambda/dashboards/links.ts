import rison from 'rison';
import { type DashboardsAddress, type DashboardsSettings, dashboardsAddress, spacePath } from '../config/dashboards.ts';
import { LOG_LEVEL, MESSAGE, PROJECT } from '../events/core-fields.ts';
import { INDEX_PATTERN, objectId, type ViewSettings } from './object-ids.ts';

export interface LinkedSearch {
  /** In Lucene's syntax. */
  readonly query: string;
  /** In epoch milliseconds. */
  readonly from: number;
  readonly to: number;
}

/** Opens Discover on a query and a time range. Undefined if the address of Kibana or Dashboards is not known. */
export function discoverLink(config: DashboardsSettings & ViewSettings, search: LinkedSearch): string | undefined {
  const address = dashboardsAddress(config);
  if (!address) return undefined;
  const index = objectId(config, INDEX_PATTERN);
  const columns = [PROJECT.path, LOG_LEVEL.path, MESSAGE.path];
  // Through UTF-8, as half of a surrogate pair cannot go in a URL.
  const query = { language: 'lucene', query: Buffer.from(search.query).toString() };
  const _g = { time: { from: new Date(search.from).toISOString(), to: new Date(search.to).toISOString() } };
  if (address.product === 'kibana') {
    return `${appLink(address, config, 'discover')}#/?${urlState({ _g, _a: { index, columns, query } })}`;
  }
  // Dashboards still takes Kibana's form, but drops its time range.
  const _a = { discover: { columns }, metadata: { indexPattern: index, view: 'discover' } };
  return `${appLink(address, config, 'data-explorer/discover')}#?${urlState({ _g, _a, _q: { filters: [], query } })}`;
}

export function dashboardLink(address: DashboardsAddress, config: ViewSettings, name: string): string {
  return `${appLink(address, config, 'dashboards')}#/view/${objectId(config, name)}`;
}

function appLink({ product, url }: DashboardsAddress, { dashboards }: ViewSettings, app: string): string {
  const tenant = product === 'opensearch' ? `?security_tenant=${encodeURIComponent(dashboards.tenant)}` : '';
  return `${url}${spacePath(product, dashboards)}/app/${app}${tenant}`;
}

/** Also escapes the marks at which chat and mail programs would end a link. */
function urlState(state: Readonly<Record<string, object>>): string {
  const escaped = (value: object): string =>
    encodeURIComponent(rison.encode(value)).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return Object.entries(state)
    .map(([key, value]) => `${key}=${escaped(value)}`)
    .join('&');
}
