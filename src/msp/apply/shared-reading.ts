import type { Looking } from './change.js';

/** Lets many looks share one reading of a list, or its failure. It reads again only for a look that needs a later one. */
export function sharedReading<Value>(
  read: (signal: AbortSignal) => Promise<Value>,
): (looking: Pick<Looking, 'since' | 'signal'>) => Promise<Value> {
  let last: { beganAt: number; value: Promise<Value> } | undefined;
  return ({ since, signal }) => {
    if (!last || last.beganAt < since) last = { beganAt: performance.now(), value: read(signal) };
    return last.value;
  };
}
