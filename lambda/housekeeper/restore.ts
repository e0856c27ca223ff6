import { type Cluster, call } from '../cluster/cluster.ts';
import { additions, changeAliases, projectAliases } from '../indices/aliases.ts';
import { allRecords, amendRecord, type IndexContext } from '../indices/context.ts';
import { dayOf } from '../indices/days.ts';
import { deleteIndex } from '../indices/existence.ts';
import type { IndexRecord, Snapshot } from '../indices/index-record.ts';
import { readAliases, readFacts } from '../indices/inspect.ts';
import { restoredName, writeAlias } from '../indices/names.ts';
import { putSettings } from '../indices/settings.ts';
import { healthOf } from './health.ts';
import { removeLateTwins } from './late-twins.ts';
import { snapshotPath } from './snapshots.ts';
import { release } from './steps/expire.ts';
import { countDocuments } from './steps/seal.ts';

export interface Archive {
  readonly record: IndexRecord;
  readonly snapshot: Snapshot;
  readonly projects: readonly string[];
}

export interface Selection {
  readonly project: string;
  readonly firstDay: number;
  readonly lastDay: number;
}

/** The archived indices that hold some of a project's days, in the order in which to restore them. */
export async function findArchives(
  context: IndexContext,
  { project, firstDay, lastDay }: Selection,
): Promise<Archive[]> {
  const archives: Archive[] = [];
  for (const record of await allRecords(context)) {
    const { snapshot } = record;
    if (record.state !== 'archived' || !snapshot || record.lastDay < firstDay) continue;
    const contents = (await context.contents.get(record.name))?.value.projects ?? [];
    const [, documents, oldest] = contents.find(([name]) => name === project) ?? [];
    // People ask for the days that the lines tell of, which may be long before they were shipped.
    const start = Math.min(record.firstDay, dayOf(oldest ?? Number.POSITIVE_INFINITY));
    if (!documents || start > lastDay || (await readFacts(context.cluster, writeAlias(record.name)))) continue;
    archives.push({ record, snapshot, projects: contents.map(([name]) => name) });
  }
  return archives.sort((a, b) => b.record.generation - a.record.generation);
}

/**
 * Brings an index back, whole and read-only, into the pipeline's cluster until the given time or into another one.
 * Readers see it only once it is complete. Safe to run again, after a success or a failure.
 */
export async function restoreArchive(
  context: IndexContext,
  archive: Archive,
  into: Cluster | { until: number },
): Promise<void> {
  const { record, snapshot } = archive;
  const cluster = 'until' in into ? context.cluster : into;
  const copy = restoredName(record.name);
  if ('until' in into) await amendRecord(context, record, { restoredUntil: into.until });
  if (Object.hasOwn(await readAliases(cluster, copy), record.name)) return;

  const begun = await readFacts(cluster, copy);
  if (!begun) await startRestore(cluster, snapshot, copy, cluster !== context.cluster);
  await untilRestored(cluster, copy, snapshot.shards);
  // The block is lifted only after this check, to take out what arrived again since.
  const isUntouched = !begun || begun.writeBlocked;
  const documents = await countDocuments(cluster, copy);
  if (isUntouched && documents !== snapshot.documents) {
    await deleteIndex(cluster, copy);
    throw new Error(
      `${record.name} came back with ${documents} of its ${snapshot.documents} events, and was removed again`,
    );
  }
  await putSettings(cluster, copy, { 'index.blocks.write': null });
  await removeLateTwins(context, record, cluster, copy);
  await call(cluster, { method: 'POST', path: `/${copy}/_refresh` });
  await changeAliases(
    cluster,
    additions(copy, { [record.name]: {}, ...projectAliases(context.config, archive.projects) }),
  );
  await putSettings(cluster, copy, { 'index.blocks.write': 'true' });
}

/** Removes the restored copy from the pipeline's cluster, or from the given one. */
export async function releaseArchive(context: IndexContext, archive: Archive, from?: Cluster): Promise<void> {
  await (from ? deleteIndex(from, restoredName(archive.record.name)) : release(context, archive));
}

async function startRestore(cluster: Cluster, snapshot: Snapshot, copy: string, isElsewhere: boolean): Promise<void> {
  await call(cluster, {
    method: 'POST',
    path: `${snapshotPath(snapshot)}/_restore`,
    body: {
      indices: snapshot.index,
      rename_pattern: '.+',
      rename_replacement: copy,
      include_aliases: false,
      // The snapshot is its replica.
      index_settings: { 'index.auto_expand_replicas': 'false', 'index.number_of_replicas': 0 },
      ignore_index_settings: isElsewhere ? ['index.routing.allocation.*'] : [],
    },
    timeoutMs: 120_000,
  });
}

async function untilRestored(cluster: Cluster, copy: string, shards: number): Promise<void> {
  for (;;) {
    const health = await healthOf(cluster, copy, '20s');
    if (health.active_primary_shards === shards) return;
    if (health.initializing_shards === 0) {
      await deleteIndex(cluster, copy);
      throw new Error(`No node would take ${copy}: the cluster may be short of disk, or the snapshot damaged`);
    }
  }
}
