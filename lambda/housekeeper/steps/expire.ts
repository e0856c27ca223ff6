import { amendRecord, type IndexContext } from '../../indices/context.ts';
import { deleteIndex } from '../../indices/existence.ts';
import type { IndexRecord } from '../../indices/index-record.ts';
import { restoredName } from '../../indices/names.ts';
import { deleteSnapshot } from '../snapshots.ts';
import type { IndexView } from '../survey.ts';
import { endResize } from './resize.ts';
import { assertOwn, isSealed } from './seal.ts';
import type { Progress } from './step.ts';

/** Deletes an index, or its archive, whose retention has passed. Only its record stays. */
export async function expire(context: IndexContext, view: IndexView): Promise<Progress> {
  const { cluster } = context;
  const { record, facts } = view;
  if (facts) {
    const local = { ...view, facts };
    // What arrived since the last survey may be newer, or belong to a project that keeps its logs longer.
    if (!(await isSealed(context, local))) return 'moved';
    await assertOwn(context, local);
    await endResize(context, local);
  }
  // Of an index that someone else removed, an unverified snapshot may be all that is left.
  if (record.snapshot && (facts || record.state === 'archived')) await deleteSnapshot(cluster, record.snapshot);
  if (facts) await deleteIndex(cluster, facts.index);
  await amendRecord(context, record, { state: 'deleted' });
  await context.ledgers.delete(record.name);
  await context.contents.delete(record.name);
  return 'done';
}

/** Removes the copy that was restored into this cluster. The snapshot stays. */
export async function release(context: IndexContext, { record }: { readonly record: IndexRecord }): Promise<Progress> {
  await deleteIndex(context.cluster, restoredName(record.name));
  await amendRecord(context, record, { restoredUntil: undefined });
  return 'done';
}
