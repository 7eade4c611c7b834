import { KeyCounts } from './key-counts.js';
import { isId, type Key } from './record-key.js';
import { isSameOrder } from './same-order.js';

/** Where a page joins: its records from `from` on take the place of the trail's from `index` on. */
export interface Join {
  index: number;
  from: number;
}

/**
 * The keys of the pages that have joined up, in the list's order. A key that is cut off the trail is
 * remembered, so that its record is not yielded again when a later page brings it back.
 */
export class Trail {
  yielded = 0;
  /** How many different records were met since `recount`. */
  counted = 0;
  readonly #keys: Key[] = [];
  readonly #onTrail = new KeyCounts();
  #cutOff = new KeyCounts();
  #cutOffBeforeCount = new KeyCounts();

  /** Replaces the trail from `index` on with the keys of a page, and says which of its records are new. */
  lay(index: number, keys: Key[]): boolean[] {
    this.#cutTo(index);
    return keys.map((key) => {
      if (isId(key) && this.#onTrail.has(key)) return false;
      this.#keys.push(key);
      this.#onTrail.add(key);
      if (this.#cutOff.take(key)) return false;
      this.counted++;
      if (this.#cutOffBeforeCount.take(key)) return false;
      this.yielded++;
      return true;
    });
  }

  /** Empties the trail and counts from zero, since what was met before a change may be gone. */
  recount(): void {
    this.#cutTo(0);
    // Merged into the newer counts, which are usually the larger, so that a huge list is not copied.
    for (const [key, times] of this.#cutOffBeforeCount) this.#cutOff.add(key, times);
    this.#cutOffBeforeCount = this.#cutOff;
    this.#cutOff = new KeyCounts();
    this.counted = 0;
  }

  get lastKey(): Key | undefined {
    return this.#keys.at(-1);
  }

  hasMet(key: Key): boolean {
    return this.#onTrail.has(key) || this.#cutOff.has(key) || this.#cutOffBeforeCount.has(key);
  }

  /** Where a page goes if it opens with the trail's last `overlap` records, and brings back no other id. */
  joinByOffset(keys: Key[], overlap: number): Join | undefined {
    const index = this.#keys.length - overlap;
    const fits = (key: Key, n: number): boolean =>
      n < overlap ? key === this.#keys[index + n] : !(isId(key) && this.#onTrail.has(key));
    return keys.length >= overlap && keys.every(fits) ? { index, from: 0 } : undefined;
  }

  /** Where a page goes if its records from `start` on share enough with the trail, in the same order but for ties. */
  joinByContent(keys: Key[], start = 0): Join | undefined {
    const inPage = KeyCounts.of(keys.slice(start));
    // Only possible: look-alikes, which are identical records with no id. One shows a position only if the page
    // holds them all.
    const isShared = (key: Key): boolean => inPage.has(key) && inPage.get(key) === this.#onTrail.get(key);
    const shared = keys.slice(start).filter(isShared);
    let index = this.#keys.length;
    for (let left = shared.length; left > 0; ) if (isShared(this.#keys[--index] as Key)) left--;
    const replaced = this.#keys.slice(index);
    if (!isSameOrder(shared, replaced.filter(isShared))) return undefined;

    // Look-alikes on both sides of the join can be counted only if nothing moved. Otherwise, join after them.
    const from = keys.indexOf(shared[0] as Key, start);
    const inReplaced = KeyCounts.of(replaced);
    const lastSplit = keys.findLastIndex((key) => this.#onTrail.get(key) !== inReplaced.get(key));
    const nothingMoved = keys.slice(from, from + replaced.length).every((key, n) => key === replaced[n]);
    return lastSplit < from || nothingMoved ? { index, from } : this.joinByContent(keys, lastSplit + 1);
  }

  #cutTo(index: number): void {
    for (const key of this.#keys.splice(index)) {
      this.#onTrail.take(key);
      this.#cutOff.add(key);
    }
  }
}
