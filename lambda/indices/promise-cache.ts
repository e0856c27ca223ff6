/** Shares each piece of work among those who ask for it, forgets failures, and keeps only the most recently used. */
export class PromiseCache<Key, Value> {
  private readonly entries = new Map<Key, Promise<Value>>();
  private readonly capacity: number;

  constructor(capacity: number) {
    this.capacity = capacity;
  }

  get(key: Key, load: () => Promise<Value>): Promise<Value> {
    const known = this.entries.get(key);
    const entry = known ?? load();
    if (!known) entry.catch(() => this.forget(key, entry));
    this.entries.delete(key);
    this.entries.set(key, entry);
    if (this.entries.size > this.capacity) this.entries.delete(this.entries.keys().next().value as Key);
    return entry;
  }

  /** Does nothing if the entry has been replaced since. */
  forget(key: Key, entry: Promise<Value>): void {
    if (this.entries.get(key) === entry) this.entries.delete(key);
  }

  clear(): void {
    this.entries.clear();
  }
}
