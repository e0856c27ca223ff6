import type { Target } from '../indices/placement.ts';
import { type Fragment, fragment } from '../json/byte-writer.ts';

const openings = new WeakMap<Target, Fragment>();

/** An action line up to its id. `create` makes the cluster refuse a second copy. */
export function actionOpening(target: Target): Fragment {
  let opening = openings.get(target);
  if (!opening) {
    const create = { _index: target.index, routing: target.routing, require_alias: target.requireAlias || undefined };
    opening = fragment(`{"create":${JSON.stringify(create).slice(0, -1)},"_id":"`);
    openings.set(target, opening);
  }
  return opening;
}

export const ACTION_CLOSING: Fragment = fragment('"}}\n');
