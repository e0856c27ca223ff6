import { amendRecord, type IndexContext } from '../../indices/context.ts';
import { deleteIndex } from '../../indices/existence.ts';
import type { Snapshot } from '../../indices/index-record.ts';
import { primaryTotal } from '../../indices/inspect.ts';
import { deleteSnapshot, snapshotState, startSnapshot } from '../snapshots.ts';
import { endResize } from './resize.ts';
import { assertOwn, countDocuments, isSealed } from './seal.ts';
import type { LocalView, Progress } from './step.ts';

/** Seals the index, takes its snapshot, verifies that, and only then removes it from the cluster. */
export async function archive(context: IndexContext, view: LocalView): Promise<Progress> {
  const { cluster } = context;
  const { record, facts } = view;
  if (record.state === 'archived') return removeArchived(context, view);
  if (!(await isSealed(context, view))) return 'moved';
  await endResize(context, view);

  const wanted = snapshotOf(context, view);
  const { snapshot } = record;
  if (
    snapshot?.repository !== wanted.repository ||
    snapshot.index !== wanted.index ||
    snapshot.documents !== wanted.documents
  ) {
    // An earlier one of this name would be of the index as it no longer is.
    await deleteSnapshot(cluster, wanted);
    await amendRecord(context, record, { snapshot: wanted });
    return 'moved';
  }
  const state = await snapshotState(cluster, snapshot);
  if (state === 'broken') {
    await deleteSnapshot(cluster, snapshot);
    throw new Error(`its snapshot failed and will be taken again. Until then ${facts.index} is kept`);
  }
  if (state === 'missing') await startSnapshot(cluster, snapshot);
  if (state !== 'whole') return { waitingFor: 'its snapshot' };
  await amendRecord(context, record, { state: 'archived' });
  return 'moved';
}

/** The snapshot is verified again, since this may be a much later run. */
async function removeArchived(context: IndexContext, view: LocalView): Promise<Progress> {
  const { cluster } = context;
  const { record, facts } = view;
  const { snapshot } = record;
  await assertOwn(context, view);
  // Fewer is a copy that a consumer made, empty, just as the index was removed.
  const isCovered = snapshot && (await countDocuments(cluster, facts.index)) <= snapshot.documents;
  if (!isCovered || (await snapshotState(cluster, snapshot)) !== 'whole') {
    await amendRecord(context, record, { state: 'sealed' });
    return 'moved';
  }
  await deleteIndex(cluster, facts.index);
  return 'done';
}

function snapshotOf({ config }: IndexContext, { record, facts, copies, contents }: LocalView): Snapshot {
  const { repository } = config.indices;
  if (repository === undefined) throw new Error('it is due to be archived, and indices.repository is not set');
  return {
    repository,
    // An earlier pipeline with the same prefix may have used the repository.
    name: `${record.name}-${record.createdAt.toString(36)}`,
    index: facts.index,
    shards: facts.shards,
    documents: contents?.documents ?? 0,
    bytes: primaryTotal(copies, 'bytes'),
  };
}
