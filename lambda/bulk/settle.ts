import { ClusterError, withoutDocument } from '../cluster/cluster.ts';
import type { Batch, Refusal } from './batch.ts';
import { ALL_STORED, type BulkResults } from './request.ts';
import { type ItemResult, judgeItem } from './verdict.ts';

/** The index that a document was bound for cannot be written to. */
export class DisplacedError extends ClusterError {}

interface RefusedItem {
  readonly item: number;
  readonly type: string;
  readonly reason: string;
}

/** Returns a fault if any item is left to try again. */
export async function settleItems(
  batch: Batch,
  items: readonly number[],
  results: BulkResults,
): Promise<ClusterError | undefined> {
  if (results === ALL_STORED) {
    settleAsStored(batch, items);
    return undefined;
  }
  const refused: RefusedItem[] = [];
  let fault: ClusterError | undefined;
  let displacement: ClusterError | undefined;
  for (let index = 0; index < items.length; index++) {
    const item = items[index] as number;
    const result = results[index] as ItemResult;
    const verdict = judgeItem(result);
    if (verdict === 'stored') batch.settle(item)?.stored();
    else if (verdict === 'duplicate') batch.settle(item)?.duplicate();
    else if (verdict === 'retry') fault ??= new ClusterError(...describe(result));
    else if (verdict === 'displaced') {
      displacement ??= new DisplacedError(...describe(result));
      batch.settle(item)?.abandoned(displacement);
    } else refused.push({ item, type: result.error?.type ?? 'refused', reason: result.error?.reason ?? '' });
  }
  await refuse(batch, refused);
  return fault;
}

function settleAsStored(batch: Batch, items: readonly number[]): void {
  for (let index = 0; index < items.length; index++) batch.settle(items[index] as number)?.stored();
}

/** Only the reason of a block or limit is passed on: that of an unknown error might quote the document. */
function describe({ status, error }: ItemResult): ConstructorParameters<typeof ClusterError> {
  const { type = 'no error type', reason = '' } = error ?? {};
  const aboutTheCluster = /block|validation|rejected|unavailable|circuit|not_found|closed|security/.test(type);
  return [
    `the cluster answered ${status} for a document (${type})${aboutTheCluster ? `: ${withoutDocument(reason)}` : ''}`,
    { status, type },
  ];
}

export async function refuse(batch: Batch, refused: readonly RefusedItem[]): Promise<void> {
  for (const [consignor, theirs] of Map.groupBy(refused, ({ item }) => batch.consignorOf(item))) {
    if (!consignor) continue;
    const refusals = theirs.map(
      ({ item, type, reason }): Refusal => ({
        id: batch.idOf(item),
        index: consignor.target.index,
        position: batch.positionOf(item),
        type,
        reason,
        document: batch.documentOf(item).toString().trimEnd(),
      }),
    );
    try {
      await consignor.setAside(refusals);
      for (const { item } of theirs) batch.settle(item)?.refused();
    } catch (error) {
      for (const { item } of theirs) batch.settle(item)?.abandoned(error);
    }
  }
}

/** A late event is written to another index than its first delivery was, where `create` could not see that one. */
export async function settleStoredElsewhere(batch: Batch): Promise<void> {
  if (!batch.hasLateItems) return;
  for (const [target, items] of Map.groupBy(batch.unsettled(), (item) => batch.consignorOf(item)?.target)) {
    if (!target?.findStored) continue;
    const ids = items.map((item) => batch.idOf(item));
    const stored = await target.findStored(ids);
    for (const [index, id] of ids.entries()) if (stored.has(id)) batch.settle(items[index] as number)?.duplicate();
  }
}
