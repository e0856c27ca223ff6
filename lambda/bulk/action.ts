import type { Target } from '../indices/placement.ts';
import { type Fragment, fragment } from '../json/byte-writer.ts';

const openings = new WeakMap<Target, Fragment>();

/** An action line up to its id. `create` makes the cluster refuse a second copy. */
export function actionOpening(target: Target): Fragment {
  return openings.getOrInsertComputed(target, openingOf);
}

function openingOf({ index, routing, requireAlias }: Target): Fragment {
  const create = { _index: index, routing, require_alias: requireAlias || undefined };
  return fragment(`{"create":${JSON.stringify(create).slice(0, -1)},"_id":"`);
}

export const ACTION_CLOSING: Fragment = fragment('"}}\n');
