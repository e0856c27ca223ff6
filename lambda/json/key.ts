/** A member name. Equal names share one instance, so whatever is worked out about a name is worked out once. */
export class Key {
  readonly name: string;
  /** Its row in each table of what is remembered about names. Row zero is always empty. */
  row = 0;

  constructor(name: string) {
    this.name = name;
  }
}

// Logs that use ids as keys would otherwise grow the tables without end.
const MAX_REMEMBERED_KEYS = 10_000;
const MAX_REMEMBERED_NAME_LENGTH = 256;

const keysByName = new Map<string, Key>();
const keysWithRows: Key[] = [];
const tables: unknown[][] = [];

/** The key for a name. Compare keys by `name`: a rare name may have several instances. */
export function keyOf(name: string): Key {
  let key = keysByName.get(name);
  if (key !== undefined) return key;
  if (name.length > MAX_REMEMBERED_NAME_LENGTH) return new Key(name);
  if (keysByName.size >= MAX_REMEMBERED_KEYS) keysByName.clear();
  // A copy, because a slice would keep the whole chunk that it was cut from alive.
  key = new Key(structuredClone(name));
  keysByName.set(key.name, key);
  return key;
}

/** Anything but null. */
type Remembered = NonNullable<unknown> | undefined;

/** Runs a function of a member name once for each key. Create these at start-up, not per event. */
export class KeyMemo<T extends Remembered> {
  /** Null where nothing is known. V8 would take a list of `undefined` for one of doubles, and be slower with it. */
  private readonly table: (T | null)[] = [null];
  private readonly compute: (name: string) => T;

  constructor(compute: (name: string) => T) {
    this.compute = compute;
    tables.push(this.table);
  }

  of(key: Key): T {
    const { table } = this;
    const known = key.row < table.length ? (table[key.row] as T | null) : null;
    return known !== null ? known : this.remember(key);
  }

  private remember(key: Key): T {
    const value = this.compute(key.name);
    if (key.name.length > MAX_REMEMBERED_NAME_LENGTH) return value;
    if (key.row === 0) {
      if (keysWithRows.length >= MAX_REMEMBERED_KEYS) forgetRows();
      key.row = keysWithRows.push(key);
    }
    const { table } = this;
    while (table.length <= key.row) table.push(null);
    table[key.row] = value;
    return value;
  }
}

export function memoizeByKey<T extends Remembered>(compute: (name: string) => T): (key: Key) => T {
  const memo = new KeyMemo(compute);
  return (key: Key): T => memo.of(key);
}

function forgetRows(): void {
  for (const key of keysWithRows.splice(0)) key.row = 0;
  for (const table of tables) table.length = 1;
}

/** The key of a root value and of each array element. */
export const NO_KEY: Key = new Key('');
