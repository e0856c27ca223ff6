/** A member name. Equal names share one instance, so whatever is worked out about a name is worked out once. */
export class Key {
  readonly name: string;
  readonly memos: unknown[] = [];
  /** How many more times to work something out about the name before it is worth remembering. */
  probation = 0;

  constructor(name: string) {
    this.name = name;
  }
}

// Logs that use ids as keys would otherwise grow the table without end.
const MAX_REMEMBERED_KEYS = 10_000;
const MAX_REMEMBERED_NAME_LENGTH = 256;
/** More than one event asks about any of its names. */
const PROBATION_USES = 40;

const keys = new Map<string, Key>();
let memoCount = 0;

/** The key for a name. Compare keys by `name`: a rare name may have several instances. */
export function keyOf(name: string): Key {
  let key = keys.get(name);
  if (key) return key;
  if (name.length > MAX_REMEMBERED_NAME_LENGTH) return new Key(name);
  if (keys.size >= MAX_REMEMBERED_KEYS) forgetKeys();
  // A copy, because a slice would keep the whole chunk that it was cut from alive.
  key = new Key(structuredClone(name));
  keys.set(key.name, key);
  return key;
}

/** One record can hold 100,000 names that never come again, and their memos would be most of its memory. */
function forgetKeys(): void {
  for (const key of keys.values()) key.probation = PROBATION_USES;
  keys.clear();
}

/** Wraps a function of a member name so that it runs once for each key. Create these at start-up, not per event. */
export function memoizeByKey<T extends NonNullable<unknown> | null>(compute: (name: string) => T): (key: Key) => T {
  const slot = memoCount++;
  return (key: Key): T => {
    const known = key.memos[slot] as T | undefined;
    if (known !== undefined) return known;
    const computed = compute(key.name);
    if (key.probation > 0) key.probation--;
    else key.memos[slot] = computed;
    return computed;
  };
}

/** The key of a root value and of each array element. */
export const NO_KEY: Key = new Key('');
