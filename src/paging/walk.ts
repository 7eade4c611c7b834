// A walk is one reading of a list. It yields every record once, although pages are addressed by offset and every
// add or delete shifts the offsets after it.
//
// The rule: a page counts only if nothing can lie between it and the trail, which is the pages that counted before
// it. still-phase.ts and moving-phase.ts each show that in an example.
//
// Simpler pagers lost records in silence, so keep each defence, and add none without evidence from a real tenant.
// Here and in src/msp/export, each says how its case is known:
//
//   Documented          It follows from this service's reference.
//   Observed elsewhere  Other services do it. Nobody knows whether this one does.
//   Only possible       Nothing rules it out.
import { readWhileMoving } from './moving-phase.js';
import type { Page, PageSource } from './page.js';
import { readWhileStill } from './still-phase.js';
import { WalkState } from './walk-state.js';

/** The records of a list, a page at a time. `limit` only keeps reads ahead from going further than the caller will. */
export async function* walk<Item>(
  source: PageSource<Item>,
  limit = Number.POSITIVE_INFINITY,
): AsyncGenerator<Page<Item>, void> {
  const state = new WalkState(source, limit);
  try {
    if ((yield* readWhileStill(state)) === 'complete') return;
    state.reader.cancel();
    yield* readWhileMoving(state);
  } finally {
    state.reader.cancel();
  }
}
