import { call } from '../cluster/cluster.ts';
import { additions, changeAliases, projectAliases } from '../indices/aliases.ts';
import type { IndexContext } from '../indices/context.ts';
import { readAliases } from '../indices/inspect.ts';
import { projectAliasPrefix } from '../indices/names.ts';
import { changedSettings, liveSettings, putSettings } from '../indices/settings.ts';
import type { IndexView } from './survey.ts';

const AWARENESS = 'cluster.routing.allocation.awareness.attributes';

/** Brings an index's settings and read aliases into line with the config. */
export async function keepUp(
  { cluster, config }: IndexContext,
  { record, facts, contents, planned }: IndexView,
): Promise<void> {
  if (!facts || facts.closed || facts.settings['index.blocks.read_only'] === 'true' || record.resizingTo !== undefined)
    return;
  const changes = changedSettings(facts.settings, liveSettings(config.indices));
  if (changes) await putSettings(cluster, facts.index, changes);

  const { index } = facts;
  const present = await readAliases(cluster, index);
  const wanted = projectAliases(config, contents?.projects.map(([name]) => name) ?? []);
  const missing = Object.entries(wanted).filter(([alias]) => !Object.hasOwn(present, alias));
  // While an index takes writes, a project that it does not hold may yet arrive.
  const isSettled = record.state !== 'open' || (!planned && record.kind === 'planned');
  const needless = Object.keys(present).filter(
    (alias) => isSettled && alias.startsWith(projectAliasPrefix(config)) && !Object.hasOwn(wanted, alias),
  );
  await changeAliases(cluster, [
    ...additions(index, Object.fromEntries(missing)),
    ...needless.map((alias) => ({ remove: { index, alias } })),
  ]);
}

/** Zones are a setting of the whole cluster. Attributes that it has already are kept. */
export async function spreadOverZones({ cluster, config }: IndexContext): Promise<void> {
  const { zoneAttribute } = config.indices;
  if (zoneAttribute === undefined) return;
  type Settings = Record<'transient' | 'persistent' | 'defaults', Record<string, string | string[]>>;
  const path = '/_cluster/settings';
  const query = { flat_settings: true, include_defaults: true };
  const { transient, persistent, defaults } = await call<Settings>(cluster, { method: 'GET', path, query });
  const current = String({ ...defaults, ...persistent, ...transient }[AWARENESS] ?? '')
    .split(',')
    .filter(Boolean);
  if (current.includes(zoneAttribute)) return;
  await call(cluster, {
    method: 'PUT',
    path,
    body: { persistent: { [AWARENESS]: [...current, zoneAttribute].join(',') } },
  });
}
