import type { Key } from './record-key.js';

/** How many times each key is held. */
export class KeyCounts extends Map<Key, number> {
  add(key: Key, times = 1): void {
    this.set(key, (this.get(key) ?? 0) + times);
  }

  /** Removes one, and says whether there was one. */
  take(key: Key): boolean {
    const times = this.get(key);
    if (times === undefined) return false;
    if (times > 1) this.set(key, times - 1);
    else this.delete(key);
    return true;
  }

  static of(keys: Key[]): KeyCounts {
    const counts = new KeyCounts();
    for (const key of keys) counts.add(key);
    return counts;
  }
}
