import { type Cluster, call } from '../cluster/cluster.ts';
import type { Config } from '../config/schema.ts';
import { createIndex } from './create-index.ts';
import { type Ledger, ledgerFields } from './field-budget.ts';
import { IndexFields } from './index-fields.ts';
import { indexMapping, mappingOf } from './mapping.ts';
import { indexName, SHARED_STREAM, writeAlias } from './names.ts';
import type { Placement, Target } from './placement.ts';
import { installTemplate, newIndexSettings } from './settings.ts';
import { StateStore } from './state-store.ts';

export function clusterPlacement(cluster: Cluster, config: Config): Placement {
  const ledgers = new StateStore<Ledger>(cluster, config, 'fields');
  const targets = new Map<number, Promise<Target>>();

  async function open(day: number): Promise<Target> {
    const name = indexName(
      config,
      SHARED_STREAM,
      new Date(day * 864e5).toISOString().slice(0, 10).replaceAll('-', '.'),
    );
    const alias = writeAlias(name);
    const empty: Ledger = { budget: config.indices.fieldBudget, shared: true, entries: [] };
    await installTemplate(cluster, config);
    await createIndex(cluster, name, {
      settings: newIndexSettings(config.indices),
      mappings: indexMapping(ledgerFields(await ledgers.createOnce(name, empty)), name),
      aliases: { [alias]: {} },
    });
    const fields = new IndexFields(
      {
        updateLedger: (change) => ledgers.update(name, (ledger) => change(ledger ?? empty)),
        map: (added) => call(cluster, { method: 'PUT', path: `/${alias}/_mapping`, body: mappingOf(added) }),
      },
      empty,
    );
    return {
      index: alias,
      routing: undefined,
      requireAlias: true,
      fields: fields.fields,
      declare: (project, requests) => fields.declare(project, requests),
      hasRoom: (project) => fields.hasRoom(project),
    };
  }

  return {
    targetFor(_source, day) {
      const target = targets.get(day) ?? open(day);
      targets.set(day, target);
      target.catch(() => targets.delete(day));
      return target;
    },
    invalidate: () => targets.clear(),
  };
}
