import type { EngineError } from '../cluster/cluster.ts';

export interface ItemResult {
  readonly status: number;
  readonly error?: EngineError;
}

/** `displaced`: the index is gone, closed or read-only, so the document needs another target. */
export type Verdict = 'stored' | 'duplicate' | 'retry' | 'displaced' | 'refused';

const ABOUT_THE_DOCUMENT = new Set([
  'mapper_parsing_exception',
  'document_parsing_exception',
  'strict_dynamic_mapping_exception',
  'json_parse_exception',
  'x_content_parse_exception',
  'not_x_content_exception',
]);
// The shard limit and other faults of the cluster share this type and status, so the reason has to tell.
const ILLEGAL_VALUE = /immense term|DocValuesField|mapper \[|cannot parse|failed to parse|Limit of (?:total|mapping)/i;
const INDEX_UNWRITABLE = new Set(['index_not_found_exception', 'index_closed_exception', 'cluster_block_exception']);

/** Only a known fault of the document refuses it. Anything else is taken for a fault of the cluster, which will pass. */
export function judgeItem({ status, error }: ItemResult): Verdict {
  if (status >= 200 && status < 300) return 'stored';
  const { type = '', reason = '' } = error ?? {};
  if (status === 409 && type === 'version_conflict_engine_exception') return 'duplicate';
  if (status === 400 && ABOUT_THE_DOCUMENT.has(type)) return 'refused';
  if (status === 400 && type === 'illegal_argument_exception' && ILLEGAL_VALUE.test(reason)) return 'refused';
  // With 429 a block is a full disk, which another index would not help.
  if (status < 429 && (INDEX_UNWRITABLE.has(type) || reason.startsWith('no write index'))) return 'displaced';
  return 'retry';
}
