import { type Cluster, call } from '../cluster/cluster.ts';
import type { IndexSettings } from '../config/indices.ts';
import { PROJECT } from '../events/core-fields.ts';
import { projectAlias } from './names.ts';

/** The read aliases of those of the projects that the config names. */
export function projectAliases(config: IndexSettings, projects: readonly string[]): Record<string, object> {
  return Object.fromEntries(
    projects
      .filter((project) => Object.hasOwn(config.projects, project))
      .map((project) => [projectAlias(config, project), { filter: { term: { [PROJECT.path]: project } } }]),
  );
}

export function additions(index: string, aliases: Readonly<Record<string, object>>): object[] {
  return Object.entries(aliases).map(([alias, definition]) => ({ add: { ...definition, index, alias } }));
}

/** Readers see all of the actions or none. */
export async function changeAliases(cluster: Cluster, actions: readonly object[]): Promise<void> {
  if (actions.length > 0) await call(cluster, { method: 'POST', path: '/_aliases', body: { actions } });
}
