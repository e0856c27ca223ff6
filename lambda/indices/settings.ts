import { type Cluster, call } from '../cluster/cluster.ts';
import type { IndexSettings, IndicesConfig } from '../config/indices.ts';
import { ANALYSIS } from './analysis.ts';
import { DEFAULT_FIELDS, indexMapping } from './mapping.ts';
import { readPattern } from './names.ts';

/** In the flat form, and as the strings, that the engines answer with. Null resets a setting. */
export type FlatSettings = Record<string, string | readonly string[] | null>;
export type Tier = 'hot' | 'warm';

/** Room beside the field budget for the catalog, and for what later releases add to it. */
const CATALOG_ALLOWANCE = 2000;
/** Above the engines' own templates. Two that overlap may not have the same priority, so it is not a round number. */
const TEMPLATE_PRIORITY = 237;

export const SHARDS_PER_NODE: string = 'index.routing.allocation.total_shards_per_node';

export function replicaSettings({ replicas }: IndicesConfig): FlatSettings {
  if (replicas === undefined) return { 'index.auto_expand_replicas': '0-1' };
  return { 'index.auto_expand_replicas': 'false', 'index.number_of_replicas': String(replicas) };
}

/** The settings that follow the config for as long as an index lives. */
export function liveSettings(indices: IndicesConfig): FlatSettings {
  return {
    ...replicaSettings(indices),
    'index.refresh_interval': `${indices.refreshInterval}ms`,
    'index.translog.durability': indices.riskAsyncTranslog ? 'async' : 'request',
    'index.query.default_field': DEFAULT_FIELDS,
  };
}

export function tierSettings({ tiers }: IndicesConfig, tier: Tier): FlatSettings {
  if (tiers === undefined) return {};
  if (tiers !== 'roles') return { [`index.routing.allocation.require.${tiers.attribute}`]: tiers[tier] };
  return { 'index.routing.allocation.include._tier_preference': tier === 'hot' ? 'data_hot' : 'data_warm,data_hot' };
}

export function newIndexSettings(indices: IndicesConfig, fieldBudget: number = indices.fieldBudget): object {
  return {
    ...liveSettings(indices),
    ...tierSettings(indices, 'hot'),
    'index.codec': indices.codec,
    'index.mapping.total_fields.limit': fieldBudget + CATALOG_ALLOWANCE,
    'index.analysis': ANALYSIS,
  };
}

/** Those of the wanted settings that differ from the current ones, if any do. */
export function changedSettings(current: FlatSettings, wanted: FlatSettings): FlatSettings | undefined {
  const changed = Object.entries(wanted).filter(([name, value]) => String(current[name] ?? null) !== String(value));
  return changed.length > 0 ? Object.fromEntries(changed) : undefined;
}

export async function putSettings(cluster: Cluster, index: string, settings: FlatSettings): Promise<void> {
  await call(cluster, { method: 'PUT', path: `/${index}/_settings`, body: settings });
}

/** Logferry gives each index its mapping as it creates it. The template does the same for any other writer. */
export async function installTemplate(cluster: Cluster, config: IndexSettings): Promise<void> {
  await call(cluster, {
    method: 'PUT',
    path: `/_index_template/${config.indices.prefix}`,
    body: {
      index_patterns: [readPattern(config)],
      priority: TEMPLATE_PRIORITY,
      template: { settings: newIndexSettings(config.indices), mappings: indexMapping([]) },
    },
  });
}
