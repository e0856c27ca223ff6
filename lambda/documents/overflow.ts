import type { JsonNode } from '../json/node.ts';

/** Past this many entries, a value is kept as one piece of JSON, so that paths are not repeated without end. */
const MOST_SPREAD_ENTRIES = 1000;
const LONGEST_SPREAD_PATH = 512;

/** Adds `path=value` for each scalar in the value. */
export function addToOverflow(entries: string[], path: string, node: JsonNode): void {
  if (
    node.first &&
    path.length <= LONGEST_SPREAD_PATH &&
    hasFewerChildren(node, MOST_SPREAD_ENTRIES - entries.length)
  ) {
    for (let child: JsonNode | undefined = node.first; child; child = child.next) {
      addToOverflow(entries, node.kind === 'array' ? path : `${path}.${child.key.name}`, child);
    }
  } else {
    entries.push(`${path}=${node.toText()}`);
  }
}

function hasFewerChildren(node: JsonNode, limit: number): boolean {
  let count = 0;
  for (let child = node.first; child && count < limit; child = child.next) count++;
  return count < limit;
}
