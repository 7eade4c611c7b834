import type { Key } from './record-key.js';

/** Fewer records in the same order could be look-alikes, or ties that fell that way by chance. */
export const MIN_SHARED = 8;
/** 8 × 7 × … × 1: the number of orders that so many records can come in. */
const MIN_ODDS = 40_320;

/**
 * Whether two readings of the same records agree on their order too well for chance. If so, they are not
 * all one tie, and so the two readings truly overlap.
 *
 * The readings are cut into groups wherever both have had the same records so far. The order within a
 * group may differ, as that of ties does. The odds are against a shuffle keeping every group together.
 */
export function isSameOrder(ours: Key[], theirs: Key[]): boolean {
  const surplus = new Map<Key, number>();
  const shift = (key: Key, by: number): void => {
    const count = (surplus.get(key) ?? 0) + by;
    if (count === 0) surplus.delete(key);
    else surplus.set(key, count);
  };
  const met = new Set<Key>();
  let odds = 1;
  let inAll = 0;
  let inGroup = 0;
  let previous: Key | undefined;
  for (const [n, key] of ours.entries()) {
    if (surplus.size === 0 && key !== previous) inGroup = 0;
    // Only possible: a look-alike that comes back after other records is part of a cycle, which fits in many places.
    if (key === previous || !met.has(key)) {
      odds *= ++inAll / ++inGroup;
      previous = key;
    } else previous = undefined;
    met.add(key);
    shift(key, 1);
    shift(theirs[n] ?? key, -1);
  }
  return Math.round(odds) >= MIN_ODDS;
}
