import type { DashboardsConfig } from '../config/dashboards.ts';
import type { IndexSettings } from '../config/indices.ts';

export interface ViewSettings extends Pick<IndexSettings, 'indices'> {
  readonly dashboards: DashboardsConfig;
}

export const INDEX_PATTERN: string = 'logs';

/**
 * Ids are a stored format: links and users' own objects hold them. They name the space, because Kibana would
 * import an id that another space already has under a random one.
 */
export function objectId({ indices, dashboards }: ViewSettings, name: string): string {
  return [indices.prefix, ...(dashboards.space === 'default' ? [] : [dashboards.space]), name].join('-');
}
